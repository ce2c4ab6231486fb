// The word before each object. It holds the size and the places of the references, so tracing looks up no type.
#pragma once

#include <algorithm>
#include <span>

#include <cardswap/heap/slot.hpp>

namespace cardswap::heap {

// Objects of this size or more, header included, are born in generation 2 and never move.
inline constexpr std::size_t large_object_bytes = 85'000;

constexpr std::size_t round_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) & ~(unit - 1); }

inline std::byte* bytes_at(Address address) { return reinterpret_cast<std::byte*>(address); }
inline Address& word_at(Address address) { return *reinterpret_cast<Address*>(address); }

[[gnu::always_inline]] inline void prefetch(Address address) {
  __builtin_prefetch(bytes_at(address));
  asm volatile("");  // Or GCC takes a function that only prefetches for one without effect, and drops its calls.
}

// The header and the first fields, which may lie in two cache lines.
[[gnu::always_inline]] inline void prefetch_object(Address object) {
  prefetch(object - word_bytes);
  prefetch(object + word_bytes);
}

// Neighbouring references, counted in slots from the start of their object.
struct SlotRun {
  std::size_t first, count;
};

// Describes a record whose references lie beyond the reach of a header's mask.
struct alignas(16) Outline {
  std::size_t bytes;
  std::span<const SlotRun> runs;
};

// A record:    40 bits, one for each slot that is a reference | 20 bits of length | 00 | 00
// or:          the address of its outline | 10 | 00
// An array:    60 bits of length | holds references | 1 | 00
// Forwarded:   the new address | 001
// Lengths are in bytes and leave out the header. Bit 1 marks an object for which an evacuation found no room.
struct Header {
  static constexpr Address forwarded_bit = 1, stranded_bit = 2, array_bit = 4, runs_bit = 8;
  static constexpr unsigned length_shift = 4, mask_shift = 24, mask_slots = 64 - mask_shift;

  static constexpr Header record(std::size_t bytes, std::uint64_t reference_mask) {
    return {reference_mask << mask_shift | round_up(bytes, word_bytes) << length_shift};
  }
  static Header record(const Outline& outline) { return {address_of(&outline) | runs_bit}; }
  static constexpr Header array(std::size_t bytes, bool of_references) {
    return {bytes << length_shift | (of_references ? runs_bit : 0) | array_bit};
  }
  static Address& word_of(Address object) { return word_at(object - word_bytes); }
  static Header of(Address object) { return {word_of(object)}; }

  [[nodiscard]] constexpr bool has_mask() const { return (bits & (array_bit | runs_bit)) == 0; }
  [[nodiscard]] constexpr bool has_runs() const { return (bits & runs_bit) != 0; }
  [[nodiscard]] constexpr bool is_array() const { return (bits & array_bit) != 0; }
  [[nodiscard]] constexpr std::size_t array_bytes() const { return bits >> length_shift; }
  [[nodiscard]] constexpr std::uint64_t reference_mask() const { return bits >> mask_shift; }
  [[nodiscard]] const Outline& outline() const { return *reinterpret_cast<const Outline*>(bits & -alignof(Outline)); }

  // With the header. An empty array still takes a word, or its address could lie in the next region.
  [[nodiscard, gnu::always_inline]] std::size_t size() const {
    if (has_mask()) [[likely]]
      return word_bytes + ((bits & ((1U << mask_shift) - 1)) >> length_shift);
    return word_bytes + std::max(word_bytes, round_up(is_array() ? array_bytes() : outline().bytes, word_bytes));
  }

  // For an object without a mask: calls visit(begin, end) for each run of its references.
  [[gnu::always_inline]] void for_each_run(Address object, auto visit) const {
    if (!has_runs()) return;
    const SlotRun whole{0, array_bytes() / slot_bytes};
    for (const SlotRun& run : is_array() ? std::span(&whole, 1) : outline().runs)
      visit(slot_at(object) + run.first, slot_at(object) + run.first + run.count);
  }

  [[gnu::always_inline]] void for_each_slot(Address object, auto visit) const {
    if (has_mask()) [[likely]] {
      for (std::uint64_t mask = reference_mask(); mask != 0; mask &= mask - 1)
        visit(slot_at(object) + __builtin_ctzll(mask));
    } else {
      for_each_run(
          object, [&](Slot * slot, const Slot* end) __attribute__((always_inline)) {
            for (; slot != end; ++slot) visit(slot);
          });
    }
  }

  Address bits;
};

// The two may overlap. Most objects are too small for a call: their first and last bytes are all of them.
[[gnu::always_inline]] inline void move_object(Address from, Address to, Header header) {
  const std::size_t bytes = header.size() - word_bytes;
  const auto move_ends = [&]<std::size_t width>() __attribute__((always_inline)) {
    struct Piece {
      std::byte bytes[width];
    } first, last;
    __builtin_memcpy(&first, bytes_at(from), width);
    __builtin_memcpy(&last, bytes_at(from + bytes - width), width);
    __builtin_memcpy(bytes_at(to), &first, width);
    __builtin_memcpy(bytes_at(to + bytes - width), &last, width);
  };
  if (bytes <= 2 * word_bytes)
    move_ends.template operator()<word_bytes>();
  else if (bytes <= 4 * word_bytes)
    move_ends.template operator()<2 * word_bytes>();
  else
    __builtin_memmove(bytes_at(to), bytes_at(from), bytes);
  Header::word_of(to) = header.bits;
}

}  // namespace cardswap::heap
