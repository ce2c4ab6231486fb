// Which objects are live, and from that alone, where a compaction puts each.
#pragma once

#include <cardswap/heap/crew.hpp>
#include <cardswap/heap/root_set.hpp>
#include <cardswap/heap/spaces.hpp>

namespace cardswap::heap {

constexpr unsigned word_in_card(Address address) { return address % card_bytes / word_bytes; }

// Of the objects whose headers lie in one card. They stay together, in order.
struct CardMarks {
  std::uint64_t live_words;  // Those within the card.
  union {
    std::size_t overhang;  // From marking: the bytes of the last object beyond the card.
    Address destination;   // From planning: where the first header goes.
  };
};

// All zero between collections.
class Marks : public SideTable<CardMarks, card_bytes> {
 public:
  using SideTable::SideTable;

  // Marks all that the roots reach. Returns the number of workers.
  unsigned mark(const Spaces&, RootSet&, Crew&) const;

  [[nodiscard]] bool is_live(Address object) const {
    const Address header = object - word_bytes;
    return (StdAtomics::load((*this)[header].live_words) >> word_in_card(header) & 1) != 0;
  }

  [[nodiscard]] Address destination_of(Address object) const {
    const Address header = object - word_bytes;
    const CardMarks& card = (*this)[header];
    const std::uint64_t before = card.live_words & ((std::uint64_t{1} << word_in_card(header)) - 1);
    return card.destination + (static_cast<std::size_t>(std::popcount(before)) + 1) * word_bytes;
  }
};

// The bits of the words that an object of `size` bytes takes in its header's card.
inline std::uint64_t words_in_card(Address header, std::size_t size) {
  return ~std::uint64_t{0} >> (64 - std::min(size, card_bytes) / word_bytes) << word_in_card(header);
}

}  // namespace cardswap::heap
