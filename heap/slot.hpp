// How the heap stores a reference: in 32 bits, which count words from the start of a window of the address space.
// A heap lies within one window, so a slot's own address tells which, and reading one needs no handle on the heap.
#pragma once

#include <cardswap/core/codecs.hpp>

namespace cardswap::heap {

inline constexpr unsigned word_shift = 3;
inline constexpr std::size_t word_bytes = std::size_t{1} << word_shift;

using SlotCodec = CompressedCodec<word_shift>;
using Slot = SlotCodec::Word;  // Zero is null.

inline constexpr std::size_t slot_bytes = sizeof(Slot), window_bytes = word_bytes << 8 * slot_bytes;

constexpr Address window_of(Address address) { return address & ~(window_bytes - 1); }

constexpr Slot compress(Address object) { return static_cast<Slot>(object >> word_shift); }

// Of a reference that is not null.
constexpr Address expand(Address window, Slot reference) { return window + (Address{reference} << word_shift); }

inline Slot* slot_at(Address address) { return reinterpret_cast<Slot*>(address); }

}  // namespace cardswap::heap
