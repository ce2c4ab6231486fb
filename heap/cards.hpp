// What the collector needs of the library, without the barrier's type, so that the collector is compiled only once.
#pragma once

#include <functional>
#include <span>

#include <cardswap/core/codecs.hpp>
#include <cardswap/heap/arena.hpp>
#include <cardswap/refinement/options.hpp>
#include <cardswap/refinement/regions.hpp>

namespace cardswap::heap {

// The heap as the library's Host.
class CardHost {
 public:
  explicit CardHost(const Arena& arena) : codec{arena.window()}, slots_(arena.slots) {}

  // Old regions are filled a whole card at a time, so every range is one of whole cards, and always parsable.
  bool scan(Address begin, Address end, auto visit) const {
    slots_.scan({begin, end}, visit);
    return true;
  }

  // For the thread that paces refinement: what is left of generation 0, at the recent rate of allocation.
  Duration time_to_next_pause();
  void note_allocation(std::size_t total_bytes, std::size_t bytes_left) {
    allocated_.store(total_bytes);
    left_.store(bytes_left);
  }

  SlotCodec codec;

 private:
  struct Reading {
    std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();
    std::size_t allocated = 0;
  };

  const SlotMap& slots_;
  Reading older_, newer_;
  alignas(cache_line_bytes) Statistic allocated_;
  Statistic left_;
};

// Tracker and Pause document the members.
class Cards {
 public:
  class Pause {
   public:
    virtual void hand_over(std::span<const RegionIndex> also_collected) = 0;
    virtual void discard() = 0;
    virtual void drain(const std::function<void(Address, Address)>& visit) = 0;
    virtual void remember(const Slot* slot, Slot value) = 0;
    virtual void change_kind(RegionIndex, RegionKind) = 0;
    virtual void free_region(RegionIndex) = 0;

   protected:
    ~Pause() = default;
  };

  virtual void in_pause(const std::function<void(Pause&)>& work) = 0;
  virtual void allocate_region(RegionIndex, RegionKind) = 0;
  virtual void set_top(RegionIndex, Address top) = 0;
  [[nodiscard]] virtual std::uint64_t count(Counter) const = 0;
  virtual CardHost& host() = 0;

 protected:
  ~Cards() = default;
};

// One worker's Pause::remember(), for references into generation 1. They all get the same mark, so a card needs one.
class Rememberer {
 public:
  explicit Rememberer(Cards::Pause& pause) : pause_(pause) {}

  [[gnu::always_inline]] void operator()(const Slot* slot, Slot value) {
    const Address card = address_of(slot) / card_bytes;
    if ((compress(address_of(slot)) ^ value) < compress(region_bytes) || card == last_card_) return;
    last_card_ = card;
    pause_.remember(slot, value);
  }

 private:
  Cards::Pause& pause_;
  Address last_card_ = 0;
};

}  // namespace cardswap::heap
