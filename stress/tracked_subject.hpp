// Puts any barrier, codec, protocol and way of storing under stress:
//   run(tracked<Tracker<SlotHost<>, YourBarrier<DisturbedAtomics>>>(), Workload{}, Limits{})
#pragma once

#include <stdexcept>

#include <cardswap/refinement/tracker.hpp>
#include <cardswap/stress/disturbance.hpp>
#include <cardswap/stress/subject.hpp>

namespace cardswap::stress {

inline Address encode(RawCodec<>, Address target) { return target; }

// For null, a word that is no reference although its other bits are not zero.
template <std::uint64_t tag_mask, std::uint64_t reference_tag>
std::uint64_t encode(TaggedCodec<tag_mask, reference_tag>, Address target) {
  return target != 0 ? target | reference_tag : ~reference_tag;
}

template <unsigned shift>
std::uint32_t encode(CompressedCodec<shift> codec, Address target) {
  return target != 0 ? static_cast<std::uint32_t>((target - codec.base) >> shift) : 0;
}

template <Codec C = RawCodec<>>
struct SlotHost {
  explicit SlotHost(const Geometry& geometry) {
    if constexpr (requires { codec.base; }) codec.base = geometry.begin() - slot_stride;
  }

  bool scan(Address begin, Address end, auto visit) const {
    if (Disturbance::refuses()) return false;
    for (Address slot = begin; slot < end && visit(reinterpret_cast<typename C::Word*>(slot));) slot += slot_stride;
    return true;
  }

  C codec{};
};

// The usual way of storing. Another, such as a JIT's code, takes the same arguments and must do both things.
struct StoreThenBarrier {
  template <class Tracker>
  void operator()(MutatorOf<Tracker>& mutator, typename Tracker::Word* slot, typename Tracker::Word value) const {
    Tracker::Atomics::store(*slot, value);
    mutator.after_store(slot, value);
  }
};

template <class Tracker, class Store>
class TrackedSubject final : public Subject {
  using Word = typename Tracker::Word;
  using Host = SlotHost<typename Tracker::CodecType>;

 public:
  TrackedSubject(const Geometry& geometry, const Options& options, Store store)
      : host_(geometry), store_(std::move(store)) {
    auto created = Tracker::create(geometry, host_, options);
    if (!created) throw std::runtime_error(created.error());
    tracker_ = std::move(created).value();
  }

  std::unique_ptr<Mutator> attach() override { return std::unique_ptr<Mutator>(new TrackedMutator(*this)); }
  std::unique_ptr<Refiner> refiner() override { return std::unique_ptr<Refiner>(new TrackedRefiner(*tracker_)); }
  std::unique_ptr<Pause> pause() override { return std::unique_ptr<Pause>(new TrackedPause(*this)); }

  void allocate_region(RegionIndex region, RegionKind kind) override { tracker_->allocate_region(region, kind); }
  void set_top(RegionIndex region, Address top) override { tracker_->set_top(region, top); }
  bool start_round() override { return tracker_->start_round(); }
  Plan pace(unsigned max_refiners) override { return tracker_->pace(max_refiners); }
  void poll_all() override { tracker_->poll_all(); }
  [[nodiscard]] std::uint64_t count(Counter counter) const override { return tracker_->count(counter); }

  [[nodiscard]] Protocol protocol() const override { return Tracker::BarrierType::protocol; }
  [[nodiscard]] Address target_of(Address slot) const override { return tracker_->view().target_of(word_at(slot)); }
  [[nodiscard]] bool remembers(Address target, CardIndex card) const override {
    const auto& heap = tracker_->view();
    return heap.remembered_sets.contains(heap.set_of(target, heap.regions.kind_at(target)), card);
  }
  [[nodiscard]] std::optional<LostCard> find_lost_card(
      const std::function<bool(CardIndex)>& handed_over) const override {
    return cardswap::find_lost_card(tracker_->view(), std::cref(handed_over));
  }

 private:
  static Word* word_at(Address slot) { return reinterpret_cast<Word*>(slot); }
  [[nodiscard]] Word word_for(Address target) const { return encode(host_.codec, target); }

  struct TrackedMutator final : Mutator {
    explicit TrackedMutator(TrackedSubject& owner) : subject(owner), handle(owner.tracker_->attach().value()) {}

    void store(Address slot, Address target) override {
      subject.store_(handle, word_at(slot), subject.word_for(target));
    }
    void fill(Address begin, Address end, Address target) override {
      for (Address slot = begin; slot < end; slot += slot_stride)
        Tracker::Atomics::store(*word_at(slot), subject.word_for(target));
      handle.after_range(word_at(begin), word_at(end - slot_stride) + 1);
    }
    void after_young_allocation(Address begin, Address end) override { handle.after_young_allocation(begin, end); }
    void poll() override { handle.poll(); }
    void block() override { handle.block(); }
    void resume() override { handle.resume(); }
    void flush() override { handle.flush(); }

    TrackedSubject& subject;
    typename Tracker::Mutator handle;
  };

  struct TrackedRefiner final : Refiner {
    explicit TrackedRefiner(Tracker& owner) : tracker(owner) {}
    Progress refine_some(const std::function<bool()>& should_yield) override {
      return tracker.refine_some(state, std::cref(should_yield));
    }

    Tracker& tracker;
    typename Tracker::RefinerState state;
  };

  struct TrackedPause final : Pause {
    explicit TrackedPause(TrackedSubject& owner) : subject(owner), pause(*owner.tracker_) {}

    void hand_over(std::span<const RegionIndex> also_collected) override { pause.hand_over(also_collected); }
    void drain_ranges(const std::function<void(Address, Address)>& visit) override {
      pause.drain_ranges(std::cref(visit));
    }
    void update(Address slot, Address target) override {
      *word_at(slot) = subject.word_for(target);
      pause.remember(word_at(slot), *word_at(slot));
    }
    void free_region(RegionIndex region) override { pause.free_region(region); }

    TrackedSubject& subject;
    typename Tracker::Pause pause;
  };

  Host host_;
  Store store_;
  std::unique_ptr<Tracker> tracker_;
};

// All mutators call `store` at once.
template <class Tracker, class Store = StoreThenBarrier>
MakeSubject tracked(const Store& store = {}) {
  return [store](const Geometry& geometry, const Options& options) {
    return std::unique_ptr<Subject>(new TrackedSubject<Tracker, Store>(geometry, options, store));
  };
}

}  // namespace cardswap::stress
