#include <cardswap/heap/arena.hpp>
#include <cardswap/heap/options.hpp>

namespace cardswap::heap {

Pages::Pages(std::size_t bytes, Size size)
    : memory_(bytes + huge_bytes), begin_(round_up(address_of(memory_.data()), huge_bytes)) {
  if (!memory_.reserved()) throw OutOfMemory("the system refused the address space for a heap", bytes);
  // Only advice: without huge pages the heap is slower and no less right.
  if (size == Size::huge) madvise(reinterpret_cast<void*>(begin_), bytes, MADV_HUGEPAGE);
}

void SlotMap::add_runs(Address object, Header header) const {
  header.for_each_run(object, [&](const Slot* first, const Slot* last) {
    for (Address slot = address_of(first), end = address_of(last); slot < end;) {
      const Address stop = std::min(end, round_up(slot + 1, block_bytes));
      (*this)[slot] |= ~std::uint64_t{0} >> (64 - (stop - slot) / slot_bytes) << bit_of(slot);
      slot = stop;
    }
  });
}

// Of twice what a heap needs, enough lies on one side of a window's edge.
std::size_t Arena::room_for(std::size_t bytes) { return 2 * round_up(bytes + Pages::huge_bytes, Pages::huge_bytes); }

// A window's first page stays out, so that null leads to no region.
Geometry Arena::place(Address room, std::size_t bytes) {
  bytes = std::min(bytes, window_bytes - Pages::huge_bytes);
  const Address first = room + Pages::huge_bytes, window = window_of(first + bytes - 1);
  return Geometry::make(std::max(first, window + Pages::huge_bytes), bytes).value();
}

Arena::Arena(std::size_t bytes)
    : pages(room_for(bytes), Pages::Size::huge), geometry(place(pages.begin(), bytes)), slots(geometry) {}

}  // namespace cardswap::heap
