#include <cardswap/heap/evacuation.hpp>
#include <cardswap/heap/forwarding.hpp>

namespace cardswap::heap {
namespace {

using Forward = Forwarding<StdAtomics>;

constexpr std::size_t buffer_bytes = 64 * KiB;  // What a worker takes of a region at a time.

// Once its header has arrived: more of an object that is long.
[[gnu::always_inline]] inline void prefetch_rest(Address object) {
  const Header header{StdAtomics::load(Header::word_of(object))};
  if (Forward::settled(header) || header.size() <= 4 * word_bytes) return;
  const std::size_t last = header.size() - 2 * word_bytes;
  for (const std::size_t lines : {1, 2, 3, 4}) prefetch(object + std::min(lines * cache_line_bytes, last));
}

struct Evacuation {
  Space oldest_collected;
  Address eldest_end;  // Generation 0 is filled upwards.
  Spaces& spaces;
  Crew& crew;
  Cards::Pause& pause;
  std::mutex mutex{};  // Guards `spaces` and `result`.
  Evacuated result{};
};

// Its stack holds the slots that refer into generation 0 or 1. Each slot is met once, with its value from before the
// pause, so a reference into a collected generation is never one to a copy.
class Worker {
 public:
  Worker(Evacuation& shared, WorkStack stack, bool leader)
      : shared_(shared),
        space_of_(shared.spaces.lookup()),
        slots_(shared.spaces.slots()),
        eldest_end_(shared.eldest_end),
        stack_(stack),
        shift_(shared.crew, leader),
        remember_(shared.pause) {}

  void add_root(Address& root) {
    if (const Space from = space_of_(compress(root)); from <= shared_.oldest_collected)
      root = forward(root, from, stack_.top, space_of_);
    if (stack_.size() >= batch) drain_stack();
  }

  void run() {
    shared_.pause.drain([this](Address begin, Address end) { add_cards({begin, end}); });
    scan_waiting_cards();
    do drain_stack();
    while (shared_.crew.refill(stack_));

    const std::lock_guard lock(shared_.mutex);
    for (const Space from : {Space::gen0, Space::gen1}) {
      shared_.spaces.give_back(next(from), buffer(from));
      shared_.result.survived[index(from)] += taken_[index(from)] - buffer(from).size();
    }
    shared_.result.eldest_survived += eldest_survived_;
    shared_.result.cards += cards_;
  }

 private:
  static constexpr std::size_t batch = 1024, lookahead = 16 * cache_line_bytes;

  static std::size_t index(Space space) { return static_cast<std::size_t>(space); }
  static Space next(Space space) { return static_cast<Space>(index(space) + 1); }
  Range& buffer(Space from) { return buffers_[index(from)]; }

  [[gnu::always_inline]] static void push(const Slot* slot, Address*& top, const SpaceLookup& space_of) {
    const bool wanted = space_of(*slot) <= Space::gen1;
    *top = address_of(slot);
    top += wanted;
  }

  // Cards wait in a short queue while their memory is fetched.
  void add_cards(Range cards) {
    for (Address card = cards.begin; card < cards.end; card += card_bytes) {
      prefetch(address_of(&slots_[card]));
      for (Address line = card; line < card + card_bytes; line += cache_line_bytes) prefetch(line);
      if (const Address ready = std::exchange(waiting_cards_[cards_++ % waiting_cards_.size()], card)) scan_card(ready);
    }
  }
  void scan_waiting_cards() {
    for (const Address card : waiting_cards_)
      if (card != 0) scan_card(card);
  }
  void scan_card(Address card) {
    const SpaceLookup space_of = space_of_;
    Address* top = stack_.top;
    slots_.scan_if(
        {card, card + card_bytes}, [&](Slot value) { return space_of(value) <= Space::gen1; },
        [&](const Slot* slot) { *top++ = address_of(slot); });
    stack_.top = top;
    shift_.advance(4, stack_);
    if (stack_.size() >= batch) drain_stack();
  }

  [[gnu::noinline]] void drain_stack() {
    const SpaceLookup space_of = space_of_;
    const Space oldest_collected = shared_.oldest_collected;
    const Address window = shared_.spaces.window();
    drain(
        stack_, shift_, [=](Address slot) { prefetch_object(expand(window, *slot_at(slot))); },
        [=](Address slot) { prefetch_rest(expand(window, *slot_at(slot))); },
        [&](Address item, Address * &top) __attribute__((always_inline)) {
          Slot* const slot = slot_at(item);
          const Address object = expand(window, *slot);
          if (space_of(*slot) == Space::gen0) {
            *slot = compress(forward(object, Space::gen0, top, space_of));
          } else if (oldest_collected == Space::gen1) {
            *slot = compress(forward(object, Space::gen1, top, space_of));
            return;
          }
          remember_(slot, *slot);
        });
  }

  [[gnu::always_inline]] bool claim(Address object, Header seen, Header choice) {
    if (!shift_.alone()) return Forward::claim(Header::word_of(object), seen, choice);
    Header::word_of(object) = choice.bits;
    return true;
  }

  [[gnu::always_inline]] Address forward(Address object, Space from, Address*& top, const SpaceLookup& space_of) {
    const Header header = Forward::read(Header::word_of(object));
    if (Forward::settled(header)) return Forward::destination(object, header);
    const std::size_t size = header.size();
    Range& room = buffer(from);
    const bool fits = room.size() >= size || take_buffer(from, size);
    const Address copy = fits ? room.begin + word_bytes : object;
    if (!claim(object, header, fits ? Forward::moved_to(copy) : Forward::stranded(header))) [[unlikely]]
      return Forward::destination(object, Forward::read(Header::word_of(object)));
    if (fits) [[likely]] {
      room.begin += size;
      if (from == Space::gen0) eldest_survived_ += object < eldest_end_ ? size : 0;
      // A claim waits for the stores before it, so they had better hit the cache.
      prefetch(copy + lookahead);
      for (std::size_t line = cache_line_bytes; line < std::min(size, lookahead); line += cache_line_bytes)
        prefetch(copy + lookahead + line);
      move_object(object, copy, header);
      slots_.add(copy, header);
    }
    header.for_each_slot(copy, [&](const Slot* slot) { push(slot, top, space_of); });
    return copy;
  }

  [[gnu::noinline]] bool take_buffer(Space from, std::size_t size) {
    if (ran_out_) return false;
    const std::lock_guard lock(shared_.mutex);
    Range& room = buffer(from);
    taken_[index(from)] -= room.size();
    shared_.spaces.give_back(next(from), room);
    // A big object gets just its own cards, so the end that the next one leaves unused is small.
    const std::size_t least = round_up(size, card_bytes);
    room = shared_.spaces.take(next(from), least, size > buffer_bytes / 8 ? least : buffer_bytes);
    taken_[index(from)] += room.size();
    if (room.size() == 0) ran_out_ = shared_.result.ran_out = true;
    return !ran_out_;
  }

  Evacuation& shared_;
  const SpaceLookup space_of_;
  const SlotMap& slots_;
  const Address eldest_end_;
  WorkStack stack_;
  Shift shift_;
  Rememberer remember_;
  std::array<Range, 2> buffers_{};  // For the survivors of generations 0 and 1.
  std::array<std::size_t, 2> taken_{};
  std::array<Address, 8> waiting_cards_{};
  std::size_t cards_ = 0, eldest_survived_ = 0;
  bool ran_out_ = false;
};

}  // namespace

Evacuated evacuate(Gen1 gen1, Spaces& spaces, RootSet& roots, Crew& crew, Cards::Pause& pause) {
  const std::span<const RegionIndex> young = spaces.regions_in({Space::gen0});
  const std::size_t eldest_regions = (young.size() + 3) / 4;
  const Address eldest_end = young.empty() ? 0 : spaces.range_of(young[eldest_regions - 1]).end;
  Evacuation shared{gen1 == Gen1::copied ? Space::gen1 : Space::gen0, eldest_end, spaces, crew, pause};
  pause.hand_over(gen1 == Gen1::copied ? spaces.regions_in({Space::gen1}) : std::span<const RegionIndex>{});
  if (gen1 == Gen1::tenured) spaces.tenure(pause);
  const std::span<const RegionIndex> collected = spaces.regions_in({Space::gen0, shared.oldest_collected});
  const std::size_t gen0_bytes = spaces.close(Space::gen0),
                    gen1_bytes = gen1 == Gen1::copied ? spaces.close(Space::gen1) : 0;

  const unsigned workers = crew.run([&](WorkStack stack, bool leader) {
    Worker worker(shared, stack, leader);
    if (leader) roots.for_each([&](Address* root) { worker.add_root(*root); });
    worker.run();
  });
  shared.result.workers = workers;
  shared.result.eldest = std::min(gen0_bytes, eldest_regions * region_bytes);
  if (shared.result.ran_out) return shared.result;
  for (const RegionIndex region : collected) spaces.release(pause, region);
  spaces.discount(Space::gen0, gen0_bytes);
  spaces.discount(Space::gen1, gen1_bytes);
  return shared.result;
}

}  // namespace cardswap::heap
