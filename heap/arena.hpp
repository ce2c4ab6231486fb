// The heap's memory, and the map that leads from a card straight to its references.
#pragma once

#include <cardswap/core/reservation.hpp>
#include <cardswap/core/std_atomics.hpp>
#include <cardswap/heap/header.hpp>

namespace cardswap::heap {

inline constexpr std::size_t card_bytes = Geometry::default_card_bytes, region_bytes = Geometry::default_region_bytes;

struct Range {
  Address begin = 0, end = 0;
  [[nodiscard]] std::size_t size() const { return end - begin; }
};

// Zeroed address space that takes memory only as it is touched. Throws OutOfMemory if there is none.
class Pages {
 public:
  static constexpr std::size_t huge_bytes = 2 * MiB;
  enum class Size : std::uint8_t { ordinary, huge };
  Pages(std::size_t bytes, Size size);
  [[nodiscard]] Address begin() const { return begin_; }

 private:
  Reservation<StdAtomics, std::byte> memory_;
  Address begin_;
};

// One T for each block of the heap, found by any address in the block.
template <class T, std::size_t block_bytes>
class SideTable {
 public:
  explicit SideTable(const Geometry& geometry)
      : pages_((geometry.end() - geometry.begin()) / block_bytes * sizeof(T), Pages::Size::huge),
        base_(pages_.begin() - geometry.begin() / block_bytes * sizeof(T)) {}

  T& operator[](Address address) const { return *reinterpret_cast<T*>(base_ + address / block_bytes * sizeof(T)); }
  void clear(Range cards) const { std::memset(&(*this)[cards.begin], 0, cards.size() / block_bytes * sizeof(T)); }

 private:
  Pages pages_;
  Address base_;
};

// A bit for each slot's worth of the old regions, set where there is a reference. Scanning a card takes two loads and
// parses no object. One thread at a time may write the bits of a card.
class SlotMap : public SideTable<std::uint64_t, 64 * slot_bytes> {
 public:
  using SideTable::SideTable;

  [[gnu::always_inline]] void add(Address object, Header header) const {
    if (!header.has_mask()) [[unlikely]]
      return add_runs(object, header);
    const std::uint64_t mask = header.reference_mask();
    const unsigned first = bit_of(object);
    (*this)[object] |= mask << first;
    if (const std::uint64_t rest = mask >> 1 >> (63 - first)) (*this)[object + block_bytes] |= rest;
  }

  // Visits the slots of whole cards until `visit` returns false.
  template <class Visit>
  [[gnu::always_inline]] void scan(Range cards, Visit visit) const {
    for (Address block = cards.begin; block < cards.end; block += block_bytes)
      for (std::uint64_t bits = (*this)[block]; bits != 0; bits &= bits - 1)
        if (!visit(slot_at(block) + __builtin_ctzll(bits))) return;
  }

  // In a pause: visits the slots whose values are `wanted`. The tests come first, so that no load waits for a store.
  [[gnu::always_inline]] void scan_if(Range cards, auto wanted, auto visit) const {
    for (Address block = cards.begin; block < cards.end; block += block_bytes) {
      const Slot* const first = slot_at(block);
      std::uint64_t chosen = 0;
      if (std::uint64_t bits = (*this)[block]; bits == ~std::uint64_t{0}) {
#pragma GCC unroll 16
        for (int i = 63; i >= 0; --i) chosen = 2 * chosen + wanted(first[i]);
      } else {
        for (; bits != 0; bits &= bits - 1)
          chosen |= bits & -bits & -std::uint64_t{wanted(first[__builtin_ctzll(bits)])};
      }
      for (; chosen != 0; chosen &= chosen - 1) visit(first + __builtin_ctzll(chosen));
    }
  }

 private:
  static constexpr std::size_t block_bytes = 64 * slot_bytes;
  static constexpr unsigned bit_of(Address slot) { return slot % block_bytes / slot_bytes; }

  void add_runs(Address object, Header header) const;
};

struct Arena {
  explicit Arena(std::size_t bytes);

  // The address space that a heap of `bytes` reserves, and where in it the heap lies.
  static std::size_t room_for(std::size_t bytes);
  static Geometry place(Address room, std::size_t bytes);

  [[nodiscard]] Address window() const { return window_of(geometry.begin()); }

  Pages pages;
  Geometry geometry;
  SlotMap slots;
};

}  // namespace cardswap::heap
