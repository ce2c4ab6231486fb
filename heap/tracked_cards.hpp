// The library's tracker and refinement threads for one barrier, behind the interface that the collector uses.
#pragma once

#include <cardswap/heap/cards.hpp>
#include <cardswap/heap/options.hpp>
#include <cardswap/refinement/refinement_threads.hpp>

namespace cardswap::heap {

template <Barrier B>
class TrackedCards final : public Cards {
 public:
  using Tracker = cardswap::Tracker<CardHost, B>;

  TrackedCards(const Arena& arena, const Options& options)
      : host_(arena),
        tracker_(make_tracker(arena.geometry, options)),
        refiners_(*tracker_, B::protocol == Protocol::pause_only ? 0 : options.refiners),
        verify_(options.verify) {}

  typename Tracker::Mutator attach() {
    auto mutator = tracker_->attach();
    if (!mutator) throw std::length_error("a heap can have at most 1024 mutators at a time");
    return std::move(mutator).value();
  }

  void in_pause(const std::function<void(Pause&)>& work) override {
    TrackedPause pause(refiners_, verify_);
    work(pause);
  }
  void allocate_region(RegionIndex region, RegionKind kind) override { tracker_->allocate_region(region, kind); }
  void set_top(RegionIndex region, Address top) override { tracker_->set_top(region, top); }
  [[nodiscard]] std::uint64_t count(Counter counter) const override { return tracker_->count(counter); }
  CardHost& host() override { return host_; }

 private:
  class TrackedPause final : public Pause {
   public:
    TrackedPause(RefinementThreads<Tracker>& refiners, bool verify) : pause_(refiners), verify_(verify) {}

    void hand_over(std::span<const RegionIndex> also_collected) override {
      pause_.hand_over(also_collected);
      if (!verify_) return;
      if (const auto lost = pause_.verify()) die(cardswap::describe(*lost).c_str());
    }
    void discard() override { pause_.discard(); }
    void drain(const std::function<void(Address, Address)>& visit) override { pause_.drain_ranges(std::cref(visit)); }
    void remember(const Slot* slot, Slot value) override { pause_.remember(slot, value); }
    void change_kind(RegionIndex region, RegionKind kind) override { pause_.change_kind(region, kind); }
    void free_region(RegionIndex region) override { pause_.free_region(region); }

   private:
    typename RefinementThreads<Tracker>::Pause pause_;
    bool verify_;
  };

  std::unique_ptr<Tracker> make_tracker(const Geometry& geometry, const Options& options) {
    cardswap::Options tracking;
    tracking.pause_goal = options.pause_goal;
    tracking.mutators_help = options.refiners > 0;
    auto tracker = Tracker::create(geometry, host_, std::move(tracking));
    if (!tracker) throw std::runtime_error(tracker.error());
    return std::move(tracker).value();
  }

  CardHost host_;
  std::unique_ptr<Tracker> tracker_;
  RefinementThreads<Tracker> refiners_;
  bool verify_;
};

}  // namespace cardswap::heap
