#include <stdexcept>

#include <cardswap/heap/collector.hpp>
#include <cardswap/heap/compaction.hpp>
#include <cardswap/heap/policy.hpp>
#include <cardswap/heap/prefaulter.hpp>

namespace cardswap::heap {
namespace {

using Clock = std::chrono::steady_clock;
using Lock = std::unique_lock<std::mutex>;

unsigned workers_for(const Options& options) {
  return options.workers != 0 ? options.workers : std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
}

// The world stands still while it lives, unless another thread's collection came first.
class Stop {
 public:
  explicit Stop(World& world) : world_(world), stopped_(world.try_stop()) {}
  Stop(const Stop&) = delete;
  ~Stop() {
    if (stopped_) world_.restart();
  }
  explicit operator bool() const { return stopped_; }

  Clock::time_point since = Clock::now();

 private:
  World& world_;
  bool stopped_;
};

}  // namespace

class Collector::State {
 public:
  State(const Arena& arena, Cards& heap_cards, Options heap_options)
      : options(std::move(heap_options)), cards(heap_cards), spaces(arena, cards, options.verify) {}

  [[nodiscard]] Occupancy occupancy() const {
    return {spaces.bytes_in(Space::gen0), spaces.bytes_in(Space::gen1),
            spaces.bytes_in(Space::gen2) + spaces.bytes_in(Space::large), spaces.free_bytes()};
  }

  // Calls `take` at once if `within_budget`, and otherwise after as many collections as it needs.
  Range allocate(World& world, std::size_t bytes, auto within_budget, auto take) {
    const auto counted = [&](Range taken) {
      statistics.allocated_bytes += taken.size();
      const Occupancy now = occupancy();
      cards.host().note_allocation(statistics.allocated_bytes, policy.young_left(now));
      if (crew_.has_helpers()) prefaulter_.expect(spaces.upcoming(policy.soon_needed(now)));
      return taken;
    };
    while (true) {
      if (world.stop_requested()) world.park();
      if (const Lock lock(mutex); !options.torture && within_budget())
        if (const Range taken = take(); taken.size() != 0) return counted(taken);
      Stop stop(world);
      if (!stop) continue;
      Lock lock(mutex);
      const std::uint64_t full_before = statistics.collections[oldest];
      collect(next_generation(), Cause::allocation, stop, lock);
      // It takes two full collections to bring every small object into generation 2, packed at the bottom.
      while (true) {
        if (const Range taken = take(); taken.size() != 0) return counted(taken);
        if (statistics.collections[oldest] >= full_before + 2)
          throw OutOfMemory(bytes, occupancy().in_use(), options.max_bytes);
        collect(oldest, Cause::no_room, stop, lock);
      }
    }
  }

  void collect(int generation, Cause cause, Stop& stop, Lock& lock) noexcept {
    for (ThreadState* thread : roots.threads) thread->buffer = {};
    Occupancy before = occupancy();
    Gen1 gen1 = generation == 1 ? Gen1::copied : Gen1::stays;
    if (generation == 1 && cause == Cause::allocation && policy.gen1_is_too_large(before)) {
      gen1 = Gen1::tenured;
      before.gen2 += std::exchange(before.gen1, 0);  // The policy learns nothing of its survival.
    }
    Evacuated work;
    cards.in_pause([&](Cards::Pause& pause) {
      if (generation == oldest)
        work.workers = compactor_.collect(roots, crew_, pause);
      else
        work = evacuate(gen1, spaces, roots, crew_, pause);
    });
    const Clock::time_point now = Clock::now();
    const Duration pause = now - stop.since, running = stop.since - last_pause_ended_;
    const Occupancy after = occupancy();
    if (generation == oldest)
      policy.after_compaction(before, after, cause == Cause::request ? std::nullopt : std::optional(pause));
    else
      policy.after_evacuation(generation, before, after, work, pause, running);

    for (int counted = 0; counted <= generation; ++counted) ++statistics.collections[counted];
    statistics.total_pause += pause;
    statistics.longest_pause = std::max(statistics.longest_pause, pause);
    if (options.on_collection) {
      const Collection collection{
          statistics.collections[0], generation,  cause, pause, before.in_use(), after.in_use(), work.cards,
          policy.young_bytes(),      work.workers};
      lock.unlock();
      options.on_collection(collection);
      lock.lock();
    }
    stop.since = last_pause_ended_ = Clock::now();
    if (work.ran_out) collect(oldest, Cause::no_room, stop, lock);
  }

  const Options options;
  Cards& cards;
  mutable std::mutex mutex;  // Guards the rest. No thread waits for a safepoint while it holds it.
  Spaces spaces;
  RootSet roots;
  Policy policy{options};
  Statistics statistics;

 private:
  [[nodiscard]] int next_generation() const {
    constexpr std::array torture_cycle{0, 0, 1, 0, 1, 1, 2};
    return options.torture ? torture_cycle[statistics.collections[0] % torture_cycle.size()]
                           : policy.generation_to_collect(occupancy());
  }

  Compactor compactor_{spaces};
  Crew crew_{workers_for(options), options.max_bytes};
  Prefaulter prefaulter_;
  Clock::time_point last_pause_ended_ = Clock::now();
};

Collector::Collector(const Arena& arena, Cards& cards, const Options& options)
    : state_(std::make_unique<State>(arena, cards, options)) {}

Collector::~Collector() {
  require(state_->roots.threads.empty() && state_->roots.globals.empty(),
          "a heap was destroyed before its mutators and global roots");
}

void Collector::add_thread(ThreadState& thread) {
  const Lock lock(state_->mutex);
  state_->roots.threads.push_back(&thread);
}

void Collector::remove_thread(ThreadState& thread) {
  require(thread.newest_root == nullptr, "a mutator was destroyed before its roots");
  const Lock lock(state_->mutex);
  state_->roots.threads.remove(&thread);
}

Range Collector::allocate_young(std::size_t least, std::size_t most) {
  State& state = *state_;
  return state.allocate(
      world_, least, [&] { return state.spaces.bytes_in(Space::gen0) < state.policy.young_bytes(); },
      [&] { return state.spaces.take(Space::gen0, least, state.options.torture ? least : most); });
}

Address Collector::allocate_large(Header header) {
  State& state = *state_;
  const std::size_t size = header.size();
  if (size > state.options.max_bytes) throw OutOfMemory("the object is larger than the whole heap", size);
  const Range taken = state.allocate(
      world_, size, [&] { return !state.policy.gen2_is_due(state.occupancy()); },
      [&] {
        const Address begin = state.spaces.take_large(size);
        state.policy.resize(state.occupancy());
        return Range{begin, begin == 0 ? 0 : begin + size};
      });
  // Its cards are clean, so no refiner looks at it before the first store.
  std::memset(reinterpret_cast<void*>(taken.begin), 0, size);
  word_at(taken.begin) = header.bits;
  state.spaces.slots().add(taken.begin + word_bytes, header);
  return taken.begin + word_bytes;
}

void Collector::collect(int generation) {
  if (generation < 0 || generation > oldest) throw std::invalid_argument("the generation must be 0, 1 or 2");
  while (true) {
    if (Stop stop(world_); stop) {
      Lock lock(state_->mutex);
      return state_->collect(generation, Cause::request, stop, lock);
    }
  }
}

int Collector::generation_of(const void* object) const {
  const Spaces& spaces = state_->spaces;
  const Address address = address_of(object);
  const Space space = spaces.geometry().contains(address) ? spaces.lookup()(compress(address)) : Space::free;
  if (space == Space::free) throw std::invalid_argument("the pointer is null, or to no object of this heap");
  return std::min(static_cast<int>(space), oldest);
}

std::list<Address>::iterator Collector::add_global(Address object) {
  const Lock lock(state_->mutex);
  return state_->roots.globals.insert(state_->roots.globals.end(), object);
}

void Collector::remove_global(std::list<Address>::iterator global) {
  const Lock lock(state_->mutex);
  state_->roots.globals.erase(global);
}

Statistics Collector::statistics() const {
  const Lock lock(state_->mutex);
  Statistics now = state_->statistics;
  const Occupancy occupancy = state_->occupancy();
  now.bytes = {occupancy.gen0, occupancy.gen1, occupancy.gen2};
  now.peak_bytes = state_->spaces.peak_bytes();
  now.cards_refined = state_->cards.count(Counter::cards_refined);
  now.cards_scanned_in_pauses = state_->cards.count(Counter::cards_handed_over);
  return now;
}

void ThreadState::unlink_older(const RootLink& root) const {
  RootLink* newer = newest_root;
  while (newer->older != &root) newer = newer->older;
  newer->older = root.older;
}

}  // namespace cardswap::heap
