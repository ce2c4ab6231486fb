// Turns a record type's list of reference fields into its header, at compile time.
#pragma once

#include <array>
#include <utility>

#include <cardswap/heap/object.hpp>

namespace cardswap::heap {

// A record lists its Refs and C arrays of Refs, inherited ones too: `using References = Fields<&Node::next>;`.
template <auto... members>
struct Fields {};

template <class T>
concept Record = requires {
  typename T::References;
};

namespace layout {

template <class T>
union Overlay {
  constexpr Overlay() : slots{} {}
  Slot slots[round_up(sizeof(T), slot_bytes) / slot_bytes];
  T record;
};
template <class T>
inline constexpr Overlay<T> overlay{};

template <class T, auto member>
constexpr SlotRun run_of() {
  using Field = std::remove_cvref_t<decltype(std::declval<T>().*member)>;
  static_assert(is_ref<std::remove_all_extents_t<Field>>, "References lists a field that is not a Ref");
  const void* const field = &(overlay<T>.record.*member);
  std::size_t first = 0;
  while (field != static_cast<const void*>(&overlay<T>.slots[first])) ++first;
  return {first, sizeof(Field) / slot_bytes};
}

template <class T, auto... members>
constexpr std::array<SlotRun, sizeof...(members)> runs_of(Fields<members...>) {
  return {run_of<T, members>()...};
}

template <class T>
inline constexpr auto runs = runs_of<T>(typename T::References{});
template <class T>
inline constexpr Outline outline{sizeof(T), runs<T>};

constexpr bool fit_a_mask(std::span<const SlotRun> all) {
  return std::ranges::all_of(all, [](SlotRun run) { return run.first + run.count <= Header::mask_slots; });
}

constexpr std::uint64_t mask_of(std::span<const SlotRun> all) {
  std::uint64_t mask = 0;
  for (const SlotRun run : all) mask |= ((std::uint64_t{1} << run.count) - 1) << run.first;
  return mask;
}

constexpr bool overlap(std::span<const SlotRun> all) {
  return std::ranges::any_of(all, [&](SlotRun run) { return std::ranges::count(all, run.first, &SlotRun::first) > 1; });
}

constexpr std::size_t refs_in(std::span<const SlotRun> all) {
  std::size_t count = 0;
  for (const SlotRun run : all) count += run.count;
  return count;
}

// Counts the Refs among an aggregate's first fields by asking which initialisers it accepts.
inline constexpr std::size_t fields_checked = 40;
template <std::size_t>
struct AnyField {
  template <class U>
  requires(!std::is_aggregate_v<U>) operator U() const;
};
struct RefField {
  template <class U>
  operator Ref<U>() const;
};
template <class T, std::size_t... before>
constexpr bool ref_follows(std::index_sequence<before...>) {
  return requires { T{AnyField<before>{}..., RefField{}}; };
}
template <class T, std::size_t... position>
constexpr std::size_t refs_found(std::index_sequence<position...>) {
  return (0 + ... + std::size_t{ref_follows<T>(std::make_index_sequence<position>{})});
}

}  // namespace layout

// With the header.
template <Record T>
inline constexpr std::size_t size_of = word_bytes + round_up(sizeof(T), word_bytes);

template <Record T>
[[gnu::always_inline]] inline Header header_of() {
  static_assert(std::is_trivially_destructible_v<T> && !std::is_polymorphic_v<T>,
                "a record is moved as bytes and never destroyed: it can have no destructor or virtual function");
  static_assert(alignof(T) <= word_bytes, "records are aligned to 8 bytes");
  static_assert(size_of<T> < large_object_bytes, "too large a record: use an Array");
  static_assert(!layout::overlap(layout::runs<T>), "References lists a field twice");
  if constexpr (std::is_aggregate_v<T>) {
    constexpr std::size_t fields = std::min<std::size_t>(sizeof(T), layout::fields_checked);
    static_assert(layout::refs_found<T>(std::make_index_sequence<fields>{}) <= layout::refs_in(layout::runs<T>),
                  "this record has a Ref that its References leave out");
  }
  if constexpr (layout::fit_a_mask(layout::runs<T>)) {
    constexpr Header header = Header::record(sizeof(T), layout::mask_of(layout::runs<T>));
    return header;
  } else {
    return Header::record(layout::outline<T>);
  }
}

}  // namespace cardswap::heap
