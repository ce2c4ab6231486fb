// Which region holds what, and where there is room. For one thread at a time.
#pragma once

#include <map>
#include <vector>

#include <cardswap/heap/cards.hpp>

namespace cardswap::heap {

// To the library, generation 0 is young, generation 1 tracked, and the rest old.
enum class Space : std::uint8_t { gen0, gen1, gen2, large, free };

// The space that a reference leads to, without a branch. Null counts as free.
struct SpaceLookup {
  [[gnu::always_inline]] Space operator()(Slot reference) const { return window[reference / compress(region_bytes)]; }
  const Space* window;
};

class Spaces {
 public:
  // Large objects take whole pages, and so share no card.
  static constexpr std::size_t page_bytes = 4 * KiB;

  Spaces(const Arena& arena, Cards& cards, bool overwrite_freed);

  [[nodiscard]] const Geometry& geometry() const { return arena_.geometry; }
  [[nodiscard]] const SlotMap& slots() const { return arena_.slots; }
  [[nodiscard]] SpaceLookup lookup() const { return {window_spaces_.data()}; }
  [[nodiscard]] Address window() const { return arena_.window(); }
  [[nodiscard]] Space of(RegionIndex region) const { return spaces_[region]; }
  [[nodiscard]] Range range_of(RegionIndex region) const {
    return {geometry().region_begin(region), geometry().region_end(region)};
  }
  // In address order. Valid until the next call.
  std::span<const RegionIndex> regions_in(std::initializer_list<Space>);

  [[nodiscard]] std::size_t bytes_in(Space space) const { return state(space).bytes; }
  [[nodiscard]] std::size_t free_bytes() const { return free_regions_ * region_bytes; }
  [[nodiscard]] std::size_t peak_bytes() const { return ever_used_count_ * region_bytes; }
  // Where the next `bytes` of small objects will go, if the free regions lie together.
  [[nodiscard]] Range upcoming(std::size_t bytes) const;

  // From `least` to `most` bytes in a generation, or nothing. Generations 1 and 2 deal in whole cards.
  Range take(Space, std::size_t least, std::size_t most);
  // Takes back the unused end of a range of generation 1 or 2, if nothing was taken after it.
  void give_back(Space, Range rest);
  // When a generation's regions are about to be emptied: puts no more into them, and returns the bytes that they hold.
  std::size_t close(Space space) {
    state(space).room = {};
    return state(space).bytes;
  }
  void discount(Space space, std::size_t bytes) { state(space).bytes -= bytes; }
  void release(Cards::Pause&, RegionIndex);
  // Makes all of generation 1, live or not, generation 2 where it lies.
  void tenure(Cards::Pause&);
  // After a compaction: the region, free or not, now holds objects of this generation up to `top`.
  void refill(Cards::Pause&, RegionIndex, Space, Address top);

  // Where the object's header goes, or 0.
  Address take_large(std::size_t bytes);
  // From the address of each header to the bytes taken.
  [[nodiscard]] const std::map<Address, std::size_t>& large_objects() const { return large_; }
  void sweep_large(Cards::Pause&, const std::function<bool(Address object)>& is_live);

 private:
  struct State {
    Range room;  // Of the region that is being filled.
    std::size_t bytes = 0;
  };
  State& state(Space space) { return states_[static_cast<std::size_t>(space)]; }
  [[nodiscard]] const State& state(Space space) const { return states_[static_cast<std::size_t>(space)]; }

  void occupy(RegionIndex, Space);
  void overwrite(Range) const;
  [[nodiscard]] Range large_object_under(Address limit) const;
  [[nodiscard]] Address find_large_gap(Address below, std::size_t bytes) const;

  const Arena& arena_;
  Cards& cards_;
  bool overwrite_freed_;
  std::vector<Space> window_spaces_;  // For each region of the window.
  std::span<Space> spaces_;           // The heap's part of that.
  std::vector<bool> ever_used_;
  std::vector<RegionIndex> listed_;
  std::array<State, 4> states_{};
  std::size_t free_regions_, ever_used_count_ = 0;
  // Small objects take the lowest free region, which is likeliest to be in the cache. Large ones come from the top.
  RegionIndex lowest_free_ = 0;
  std::map<Address, std::size_t> large_;
  Address last_large_;
};

}  // namespace cardswap::heap
