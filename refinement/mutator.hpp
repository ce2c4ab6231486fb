// A thread's handle: everything that a runtime does between pauses goes through it.
#pragma once

#include <cardswap/core/misuse.hpp>
#include <cardswap/refinement/heap_view.hpp>
#include <cardswap/refinement/mutator_state.hpp>

namespace cardswap {

// Comes from Tracker::attach(). For one thread at a time, and never during a pause.
template <class Tracker>
class MutatorOf {
  using B = typename Tracker::BarrierType;

 public:
  using Word = typename Tracker::Word;

  // Brackets stores whose barrier comes later, so that a debug build catches a poll between the two.
  class [[nodiscard]] NoPoll {
   public:
    explicit NoPoll(MutatorOf& mutator) : mutator_(mutator) {
      if constexpr (debug_checks) ++mutator_.open_barriers_;
    }
    NoPoll(const NoPoll&) = delete;
    ~NoPoll() {
      if constexpr (debug_checks) --mutator_.open_barriers_;
    }

   private:
    MutatorOf& mutator_;
  };

  MutatorOf(MutatorOf&&) noexcept = default;
  ~MutatorOf() {
    if (attached()) detach();
  }

  // After `*slot = value`, with no poll between the two.
  [[gnu::always_inline]] void after_store(const Word* slot, Word value) {
    check_slots(slot, slot + 1);
    const NoPoll inside(*this);
    barrier().after_store(address_of(slot), Undecoded{codec_, value});
  }

  // After a copy into, or a fill of, the slots in [begin, end), which lie in one object.
  void after_range(const Word* begin, const Word* end) {
    check_slots(begin, end);
    const NoPoll inside(*this);
    barrier().after_range(address_of(begin), address_of(end));
  }

  // Optional: after taking [begin, end) of a young region, before any object is put there. Makes stores there cheaper.
  void after_young_allocation(Address begin, Address end) {
    if constexpr (debug_checks) require_no(fault_in_young_allocation(begin, end));
    barrier().after_young_allocation(begin, end);
  }

  // Answers a table swap. Call it now and then; until every running mutator has, the sweep cannot begin.
  [[gnu::always_inline]] void poll() {
    check_may_poll();
    tracker_->protocol_.poll(seat_);
  }

  // Between block() and resume() the thread makes no reference store, and no round waits for it.
  void block() {
    check_may_poll();
    require(attached(), "the mutator is detached");  // Its seat may be another's by now.
    seat_.state.blocked = true;
    tracker_->protocol_.block(seat_);
  }
  void resume() {
    require_no(fault_in_resume());
    seat_.state.blocked = false;
    tracker_->protocol_.resume(seat_);
  }

  // Lets refiners see the legacy protocol's partly filled buffer. A pause sees it anyway.
  void flush() {
    require(attached(), "the mutator is detached");
    tracker_->protocol_.flush(seat_);
  }

  void detach() {
    require_no(fault_in_detach());
    flush();
    if (!blocked()) block();
    seat_.leave();
  }

  [[nodiscard]] bool attached() const { return seat_.seated(); }
  [[nodiscard]] bool blocked() const { return seat_.state.blocked; }

  // The state that emitted code reads.
  B& barrier() { return seat_.state.barrier; }

  // The rules of the calls above.

  [[nodiscard]] Fault fault_in_slots(Address begin, Address end) const {
    if (const Fault fault = fault_in_running(); fault || begin == end) return fault;
    const auto& heap = tracker_->heap_;
    const Address last = end - 1;
    if (begin > end) return "the range of slots ends before it begins";
    if (!heap.geometry.contains(begin) || !heap.geometry.contains(last)) return "the slot lies outside the heap";
    for (RegionIndex region = heap.geometry.region_of(begin); region <= heap.geometry.region_of(last); ++region) {
      const RegionKind kind = heap.regions.kind(region);
      if (kind == RegionKind::free) return "the slot lies in a free region: call allocate_region() first";
      if (is_old(kind) && std::min(end, heap.geometry.region_end(region)) > heap.regions.top(region))
        return "the slot lies above its region's top: call set_top() before the store";
    }
    return nullptr;
  }
  [[nodiscard]] Fault fault_in_young_allocation(Address begin, Address end) const {
    if (const Fault fault = fault_in_running(); fault || begin == end) return fault;
    const auto& heap = tracker_->heap_;
    bool young = begin < end;
    for (Address at = begin; young && at < end; at = heap.geometry.region_end(heap.geometry.region_of(at)))
      young = heap.regions.kind_at(at) == RegionKind::young;
    return young ? nullptr : "after_young_allocation: the range is not in a young region";
  }
  // Also of block().
  [[nodiscard]] Fault fault_in_poll() const {
    if (const Fault fault = fault_in_running()) return fault;
    return open_barriers_ != 0 ? "a poll inside a barrier: the mark could go astray" : nullptr;
  }
  [[nodiscard]] Fault fault_in_resume() const {
    if (const Fault fault = fault_in_any_call()) return fault;
    return blocked() ? nullptr : "resume: the mutator is not blocked";
  }
  [[nodiscard]] Fault fault_in_detach() const { return fault_in_any_call(); }

 private:
  friend Tracker;

  // Decoding may branch on the value, so a barrier that seldom needs it can put that off.
  struct Undecoded {
    [[gnu::always_inline]] operator Address() const { return codec.decode(word); }
    const typename Tracker::CodecType& codec;
    Word word;
  };

  MutatorOf(Tracker& tracker, SeatedMutator<B> seat)
      : seat_(std::move(seat)), codec_(tracker.heap_.host.codec), tracker_(&tracker) {
    tracker.protocol_.attach(seat_);
  }

  void check_may_poll() const {
    if constexpr (debug_checks) require_no(fault_in_poll());
  }
  void check_slots([[maybe_unused]] const Word* begin, [[maybe_unused]] const Word* end) const {
    if constexpr (debug_checks) require_no(fault_in_slots(address_of(begin), address_of(end)));
  }

  [[nodiscard]] Fault fault_in_any_call() const {
    if (!attached()) return "the mutator is detached";
    return tracker_->paused() ? "a mutator ran during a pause" : nullptr;
  }
  [[nodiscard]] Fault fault_in_running() const {
    if (const Fault fault = fault_in_any_call()) return fault;
    return blocked() ? "the mutator is blocked: call resume() first" : nullptr;
  }

  SeatedMutator<B> seat_;
  [[no_unique_address]] typename Tracker::CodecType codec_;
  Tracker* tracker_;
  unsigned open_barriers_ = 0;
};

}  // namespace cardswap
