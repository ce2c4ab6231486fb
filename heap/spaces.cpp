#include <cardswap/heap/spaces.hpp>

namespace cardswap::heap {
namespace {

RegionKind kind_of(Space space) {
  return space == Space::gen0 ? RegionKind::young : space == Space::gen1 ? RegionKind::tracked : RegionKind::old;
}

}  // namespace

Spaces::Spaces(const Arena& arena, Cards& cards, bool overwrite_freed)
    : arena_(arena),
      cards_(cards),
      overwrite_freed_(overwrite_freed),
      window_spaces_(window_bytes / region_bytes, Space::free),
      spaces_(&window_spaces_[geometry().begin() % window_bytes / region_bytes], geometry().region_count()),
      ever_used_(geometry().region_count()),
      free_regions_(geometry().region_count()),
      last_large_(geometry().end()) {
  listed_.reserve(free_regions_);
}

std::span<const RegionIndex> Spaces::regions_in(std::initializer_list<Space> wanted) {
  unsigned mask = 0;
  for (const Space space : wanted) mask |= 1U << static_cast<unsigned>(space);
  listed_.clear();
  for (RegionIndex region = 0; region < geometry().region_count(); ++region)
    if ((mask >> static_cast<unsigned>(spaces_[region]) & 1) != 0) listed_.push_back(region);
  return listed_;
}

Range Spaces::upcoming(std::size_t bytes) const {
  const Address limit = large_.empty() ? geometry().end() : large_.begin()->first;
  const Address begin = geometry().begin() + bytes_in(Space::gen0) + bytes_in(Space::gen1) + bytes_in(Space::gen2);
  return {begin, std::max(begin, std::min(begin + bytes, limit))};
}

void Spaces::occupy(RegionIndex region, Space space) {
  spaces_[region] = space;
  --free_regions_;
  if (!ever_used_[region]) ++ever_used_count_;
  ever_used_[region] = true;
  cards_.allocate_region(region, kind_of(space));
}

Range Spaces::take(Space space, std::size_t least, std::size_t most) {
  auto& [room, bytes] = state(space);
  if (room.size() < least) {
    if (free_regions_ == 0) return {};
    while (spaces_[lowest_free_] != Space::free) ++lowest_free_;
    occupy(lowest_free_, space);
    room = range_of(lowest_free_);
  }
  const Range taken{room.begin, room.begin + std::min(most, room.size())};
  room.begin = taken.end;
  bytes += taken.size();
  if (space != Space::gen0) {
    slots().clear(taken);
    cards_.set_top(geometry().region_of(taken.begin), taken.end);
  }
  return taken;
}

void Spaces::give_back(Space space, Range rest) {
  auto& [room, bytes] = state(space);
  rest.begin = round_up(rest.begin, card_bytes);
  if (rest.size() == 0 || rest.end != room.begin) return;
  room.begin = rest.begin;
  bytes -= rest.size();
  cards_.set_top(geometry().region_of(rest.begin), rest.begin);
}

void Spaces::overwrite(Range range) const {
  if (overwrite_freed_) std::memset(reinterpret_cast<void*>(range.begin), 0xDB, range.size());
}

void Spaces::release(Cards::Pause& pause, RegionIndex region) {
  pause.free_region(region);
  spaces_[region] = Space::free;
  ++free_regions_;
  lowest_free_ = std::min(lowest_free_, region);
  overwrite(range_of(region));
}

void Spaces::tenure(Cards::Pause& pause) {
  for (const RegionIndex region : regions_in({Space::gen1})) {
    spaces_[region] = Space::gen2;
    pause.change_kind(region, kind_of(Space::gen2));
  }
  state(Space::gen2).bytes += std::exchange(state(Space::gen1), {}).bytes;
}

void Spaces::refill(Cards::Pause& pause, RegionIndex region, Space space, Address top) {
  if (spaces_[region] == Space::free) occupy(region, space);
  spaces_[region] = space;
  pause.change_kind(region, kind_of(space));
  const Range whole = range_of(region);
  state(space).room = {round_up(top, card_bytes), whole.end};
  state(space).bytes += state(space).room.begin - whole.begin;
  cards_.set_top(region, state(space).room.begin);
}

// The last one that begins under `limit`, or nothing.
Range Spaces::large_object_under(Address limit) const {
  const auto next = large_.lower_bound(limit);
  if (next == large_.begin()) return {};
  const auto& [begin, bytes] = *std::prev(next);
  return {begin, begin + bytes};
}

// The highest place that ends at or under `below`, and overlaps no large object and no region of small ones.
Address Spaces::find_large_gap(Address below, std::size_t bytes) const {
  while (below - geometry().begin() >= bytes) {
    const Address begin = below - bytes;
    if (const Range neighbour = large_object_under(below); neighbour.end > begin) {
      below = neighbour.begin;
      continue;
    }
    RegionIndex region = geometry().region_of(begin);
    while (geometry().region_begin(region) < below && spaces_[region] >= Space::large) ++region;
    if (geometry().region_begin(region) >= below) return begin;
    below = geometry().region_begin(region);
  }
  return 0;
}

Address Spaces::take_large(std::size_t bytes) {
  bytes = round_up(bytes, page_bytes);
  Address begin = find_large_gap(last_large_, bytes);
  if (begin == 0) begin = find_large_gap(geometry().end(), bytes);
  if (begin == 0) return 0;
  large_.emplace(begin, bytes);
  last_large_ = begin;
  state(Space::large).bytes += bytes;
  for (RegionIndex region = geometry().region_of(begin); geometry().region_begin(region) < begin + bytes; ++region) {
    if (spaces_[region] != Space::free) continue;
    // The gaps between large objects have no slots in the map, so such a region can count as full.
    slots().clear(range_of(region));
    occupy(region, Space::large);
    cards_.set_top(region, geometry().region_end(region));
  }
  return begin;
}

void Spaces::sweep_large(Cards::Pause& pause, const std::function<bool(Address)>& is_live) {
  std::erase_if(large_, [&](const auto& entry) {
    if (is_live(entry.first + word_bytes)) return false;
    const Range dead{entry.first, entry.first + entry.second};
    slots().clear(dead);
    overwrite(dead);
    state(Space::large).bytes -= dead.size();
    return true;
  });
  for (const RegionIndex region : regions_in({Space::large})) {
    const Range whole = range_of(region);
    if (large_object_under(whole.end).end <= whole.begin) release(pause, region);
  }
  last_large_ = geometry().end();
}

}  // namespace cardswap::heap
