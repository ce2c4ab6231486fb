// The default barrier. It marks the same old-region cards as Swap, but asks first what is easiest to predict: a card
// that is stored to has nearly always been marked already, whatever the values are.
#pragma once

#include <cardswap/barriers/barrier.hpp>

namespace cardswap {

template <AtomicsPolicy A = StdAtomics, Shape S = FixedShape<>>
struct Tuned : CardMarker<A, S> {
  using CardMarker<A, S>::CardMarker;
  static constexpr const char* name = "tuned";
  static constexpr Protocol protocol = Protocol::table_swap;

  [[gnu::always_inline]] void after_store(Address slot, std::convertible_to<Address> auto value) const {
    Card& card = this->card_of(slot);
    if (A::load(card) != Card::clean) [[likely]]
      return;
    if (cardswap_crosses_regions(slot, value, this->shape.region_shift)) A::store(card, Card::dirty);
  }

  // Pre-marks young cards, so that stores into new objects leave at the first test. The marks are ordinary ones in
  // this mutator's own table, and the sweep wipes them unread.
  void after_young_allocation(Address begin, Address end) const {
    fill_cards<A>(this->cards_within(begin, end), Card::dirty);
  }
};

}  // namespace cardswap
