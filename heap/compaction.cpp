#include <cardswap/heap/compaction.hpp>

namespace cardswap::heap {

Compactor::Compactor(Spaces& spaces) : spaces_(spaces), marks_(spaces.geometry()) {
  sources_.reserve(spaces.geometry().region_count());
  targets_.reserve(spaces.geometry().region_count());
}

// Packs the live objects of `regions` into the first of them. No object goes to a higher address.
void Compactor::plan(std::span<const RegionIndex> regions, Space into) {
  auto next_target = regions.begin();
  Range room;
  for (const RegionIndex source : regions) {
    if (spaces_.of(source) == Space::free) continue;
    sources_.push_back(source);
    const Range whole = spaces_.range_of(source);
    for (Address address = whole.begin; address < whole.end; address += card_bytes) {
      CardMarks& card = marks_[address];
      if (card.live_words == 0) continue;
      const std::size_t bytes = static_cast<std::size_t>(std::popcount(card.live_words)) * word_bytes + card.overhang;
      if (room.size() < bytes) {
        room = spaces_.range_of(*next_target);
        spaces_.slots().clear(room);
        targets_.push_back({*next_target++, into, 0});
      }
      card.destination = room.begin;
      targets_.back().top = room.begin += bytes;
    }
  }
}

// Before the object moves to `to`.
inline void Compactor::update(Address object, Address to, Header header, const SpaceLookup& space_of,
                              Rememberer& remember) const {
  header.for_each_slot(object, [&](Slot* slot) {
    if (*slot == 0) return;
    const Slot target = *slot = compress(marks_.destination_of(expand(window_of(object), *slot)));
    if (space_of(target) == Space::gen1) remember(slot_at(address_of(slot) - object + to), target);
  });
}

void Compactor::slide(RegionIndex source, Rememberer& remember) const {
  const SpaceLookup space_of = spaces_.lookup();
  const SlotMap& slots = spaces_.slots();
  const Range whole = spaces_.range_of(source);
  for (Address address = whole.begin; address < whole.end; address += card_bytes) {
    if (const Address ahead = address + 16 * card_bytes; ahead < whole.end) {
      for (std::uint64_t live = marks_[ahead].live_words; live != 0;) {
        const unsigned line = static_cast<unsigned>(__builtin_ctzll(live)) & ~7U;
        prefetch(ahead + line * word_bytes);
        live &= ~(std::uint64_t{0xFF} << line);
      }
    }
    const CardMarks card = marks_[address];
    Address to = card.destination + word_bytes;
    for (std::uint64_t live = card.live_words; live != 0;) {
      const Address begin = address + static_cast<std::size_t>(__builtin_ctzll(live)) * word_bytes;
      const Header header{word_at(begin) & ~Header::stranded_bit};
      const Address object = begin + word_bytes;
      update(object, to, header, space_of, remember);
      if (to != object || header.bits != word_at(begin)) move_object(object, to, header);
      slots.add(to, header);
      live &= ~words_in_card(begin, header.size());
      to += header.size();
    }
  }
}

unsigned Compactor::collect(RootSet& roots, Crew& crew, Cards::Pause& pause) {
  pause.discard();
  const unsigned workers = marks_.mark(spaces_, roots, crew);

  spaces_.sweep_large(pause, [&](Address object) { return marks_.is_live(object); });
  for (const auto& [begin, bytes] : spaces_.large_objects()) marks_[begin].destination = begin;
  sources_.clear();
  targets_.clear();
  plan(spaces_.regions_in({Space::gen1, Space::gen2, Space::free}), Space::gen2);
  plan(spaces_.regions_in({Space::gen0}), Space::gen1);
  // Regions get their new kinds first, since those decide which references are remembered.
  for (const Space space : {Space::gen0, Space::gen1, Space::gen2}) spaces_.discount(space, spaces_.close(space));
  for (const Target& target : targets_) spaces_.refill(pause, target.region, target.space, target.top);

  Rememberer remember(pause);
  roots.for_each([&](Address* slot) {
    if (*slot != 0) *slot = marks_.destination_of(*slot);
  });
  for (const RegionIndex source : sources_) slide(source, remember);
  const SpaceLookup space_of = spaces_.lookup();
  for (const auto& [begin, bytes] : spaces_.large_objects())
    update(begin + word_bytes, begin + word_bytes, {word_at(begin)}, space_of, remember);

  for (const auto& [begin, bytes] : spaces_.large_objects()) marks_[begin] = {};
  std::ranges::sort(targets_, {}, &Target::region);
  for (const RegionIndex source : sources_) {
    marks_.clear(spaces_.range_of(source));
    if (!std::ranges::binary_search(targets_, source, {}, &Target::region)) spaces_.release(pause, source);
  }
  return workers;
}

}  // namespace cardswap::heap
