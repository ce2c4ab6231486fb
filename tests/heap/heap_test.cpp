#include <future>
#include <numeric>
#include <optional>

#include <gtest/gtest.h>

#include <cardswap/heap/heap.hpp>

namespace cardswap::heap {
namespace {

using namespace std::chrono_literals;

struct Link {
  Ref<Link> next;
  std::size_t number;
  using References = Fields<&Link::next>;
};
using Links = Array<Ref<Link>>;
using Generations = std::vector<int>;

struct TestHeap {
  explicit TestHeap(Options options = {.max_bytes = 64 * MiB}) : heap(logged(std::move(options))) {}
  Options logged(Options options) {
    options.verify = true;
    options.on_collection = [this](const Collection& collection) { log.push_back(collection); };
    return options;
  }
  void prepend(Root<Link>& list, std::size_t count) {
    for (; count > 0; --count) list = m.make<Link>(list, list == nullptr ? 0 : list->number + 1);
  }

  std::vector<Collection> log;
  Heap<> heap;
  Mutator<> m{heap};
};

// The length of a list whose numbers count down to 0.
std::size_t checked_length(const Link* list) {
  const std::size_t length = list->number + 1;
  for (std::size_t number = length; number-- > 0; list = list->next)
    if (list == nullptr || list->number != number) return 0;
  return list == nullptr ? length : 0;
}

TEST(Generations, AsDotNetReportsThem) {
  TestHeap w;
  const auto through_full_collections = [&](std::size_t bytes) {
    const Root array(w.m, w.m.make_array<std::byte>(bytes));
    Generations seen{w.m.generation_of(array)};
    for (int i = 0; i < 3; ++i) w.m.collect(), seen.push_back(w.m.generation_of(array));
    return seen;
  };
  EXPECT_EQ(through_full_collections(500), (Generations{0, 1, 2, 2}));
  EXPECT_EQ(through_full_collections(84'000), (Generations{0, 1, 2, 2}));
  EXPECT_EQ(through_full_collections(85'000), (Generations{2, 2, 2, 2}));

  const Root small(w.m, w.m.make<Link>());
  Generations seen;
  for (const int generation : {0, 0, 0, 1, 1}) w.m.collect(generation), seen.push_back(w.m.generation_of(small));
  EXPECT_EQ(seen, (Generations{1, 1, 1, 2, 2}));

  auto expected = w.heap.statistics().collections;
  ++expected[0], ++expected[1];
  w.m.collect(1);
  EXPECT_EQ(w.heap.statistics().collections, expected);
}

TEST(Generations, OneThatIsTooLargeForTheGoalMovesUpInPlaceUnlessAskedFor) {
  for (const bool asked_for : {false, true}) {
    TestHeap w({.max_bytes = 64 * MiB, .pause_goal = 1us, .young_bytes = 8 * MiB});
    const Root last(w.m, w.m.make<Link>());
    Root list(w.m, last.get());
    w.prepend(list, 299'999);
    w.m.collect(0);
    const Link* const place = last;
    Link* const young = w.m.make<Link>(nullptr, 7U);
    last->next.set(w.m, young);
    if (asked_for) w.m.collect(1);
    while (w.log.size() == 1) (void)w.m.make<Link>();

    EXPECT_EQ(w.log[1].generation, 1);
    EXPECT_EQ(last == place, !asked_for);
    EXPECT_EQ(w.m.generation_of(list), 2);
    EXPECT_EQ(w.m.generation_of(last->next), 1);
    EXPECT_NEAR(static_cast<double>(w.heap.statistics().bytes[2]), 300'000 * 24, 256 * KiB);
    w.m.collect(1);
    EXPECT_EQ(last->next->number, 7U);
    last->next.set(w.m, nullptr);
    EXPECT_EQ(checked_length(list), 300'000U);
  }
}

TEST(LargeObjects, StayPutAndKeepYoungObjectsAlive) {
  TestHeap w;
  const Root array(w.m, w.m.make_array<Ref<Link>>(300'000));
  const Links* const born_at = array;
  for (const int generation : {0, 1, 2}) {
    for (std::size_t i = 0; i < array->size(); i += 1000) {
      Link* const link = w.m.make<Link>(nullptr, i);
      array->at(i).set(w.m, link);
    }
    w.m.collect(generation);
    w.m.collect(1);
    for (std::size_t i = 0; i < array->size(); i += 1000) ASSERT_EQ(array->at(i)->number, i);
  }
  EXPECT_EQ(array, born_at);
}

TEST(LargeObjects, ShareRegionsAndAreReclaimed) {
  TestHeap w({.max_bytes = 16 * MiB});
  std::vector<Global<Array<char>>> kept;
  for (int i = 0; i < 2000; ++i) {
    kept.emplace_back(w.m, w.m.make_array<char>(i % 7 == 0 ? 600'000 : 90'000));
    if (kept.size() == 80) kept.clear();
  }
  kept.clear();
  w.m.collect();
  EXPECT_EQ(w.heap.statistics().bytes[2], 0U);
}

TEST(LargeObjects, GetTheRoomThatScatteredSmallOnesLeave) {
  TestHeap w({.max_bytes = 32 * MiB, .young_bytes = 12 * MiB});
  Root<Link> list(w.m);
  for (int i = 0; i < 3; ++i) {
    Root<Link> garbage(w.m);
    w.prepend(garbage, 200'000);
    w.prepend(list, 10);
    w.m.collect(i % 2);
  }
  EXPECT_EQ(w.m.make_array<char>(30 * MiB)->size(), 30 * MiB);
  EXPECT_EQ(checked_length(list), 30U);
}

TEST(Structures, ADeepCycleSurvivesEachKindOfCollection) {
  TestHeap w({.max_bytes = 256 * MiB, .young_bytes = 64 * MiB, .workers = 2});
  const Root last(w.m, w.m.make<Link>());
  Root list(w.m, last.get());
  w.prepend(list, 999'999);
  last->next.set(w.m, list);
  for (const int generation : {0, 1, 2}) w.m.collect(generation);
  EXPECT_EQ(last->next, list.get());
  last->next.set(w.m, nullptr);
  EXPECT_EQ(checked_length(list), 1'000'000U);
}

TEST(Structures, WorkersThatMeetAnObjectTogetherCopyItOnce) {
  TestHeap w({.max_bytes = 128 * MiB, .young_bytes = 32 * MiB, .workers = 4});
  // Each region of the array lists the same objects, and a worker that follows catches up with one that copies.
  constexpr std::size_t distinct = region_bytes / slot_bytes, slots = 4 * distinct;
  const Root array(w.m, w.m.make_array<Ref<Link>>(slots));
  for (int round = 0; round < 3; ++round) {
    for (std::size_t i = 0; i < distinct; ++i) {
      Link* const link = w.m.make<Link>(nullptr, i);
      for (std::size_t slot = i; slot < slots; slot += distinct) array->at(slot).set(w.m, link);
    }
    for (const int generation : {round, 1}) w.m.collect(generation);
    for (std::size_t slot = 0; slot < slots; ++slot)
      if (array->at(slot) != array->at(slot % distinct) || array->at(slot)->number != slot % distinct) FAIL() << slot;
  }
}

struct Tagged {
  char tag;
  using References = Fields<>;
};
template <std::size_t gap_bytes>
struct Wide : Tagged {
  Ref<void> anything;
  char gap[gap_bytes];
  Ref<Tagged> parts[3];
  using References = Fields<&Wide::anything, &Wide::parts>;
};

template <class Wide>
void check_a_chain_of() {
  TestHeap w;
  Root<Wide> chain(w.m);
  for (char tag = 0; tag < 100; ++tag) {
    auto* const empty = w.m.make_array<int>(0);
    Wide* const wide = w.m.make<Wide>(Tagged{tag}, empty);
    wide->parts[2].set(w.m, chain);
    chain = wide;
  }
  for (const int generation : {0, 1, 2}) w.m.collect(generation);
  char tag = 100;
  for (Wide* wide = chain; wide != nullptr; wide = static_cast<Wide*>(wide->parts[2].get())) {
    EXPECT_EQ(wide->tag, --tag);
    EXPECT_EQ(static_cast<Array<int>*>(wide->anything.get())->size(), 0U);
  }
  EXPECT_EQ(tag, 0);

  // Now that they are old, only the cards and the slot map lead from them to a young object.
  for (Wide* wide = chain; wide != nullptr; wide = static_cast<Wide*>(wide->parts[2].get())) {
    const Root holder(w.m, wide);
    auto* const young = w.m.make<Tagged>(wide->tag);
    holder->parts[0].set(w.m, young);
    wide = holder;
  }
  w.m.collect(0);
  for (Wide* wide = chain; wide != nullptr; wide = static_cast<Wide*>(wide->parts[2].get()))
    EXPECT_EQ(wide->parts[0]->tag, wide->tag);
}

TEST(Structures, RecordsWithBasesGapsAndArraysOfReferences) {
  // The last reference in the header's last bit, one slot further, and pages away.
  ASSERT_TRUE(header_of<Wide<140>>().has_mask());
  ASSERT_FALSE(header_of<Wide<144>>().has_mask());
  check_a_chain_of<Wide<140>>();
  check_a_chain_of<Wide<144>>();
  check_a_chain_of<Wide<80'000>>();
}

TEST(Structures, ObjectsOfEverySmallSizeKeepTheirBytes) {
  TestHeap w;
  constexpr std::size_t sizes = 100;
  const Root all(w.m, w.m.make_array<Ref<Array<char>>>(sizes));
  const auto text_of = [](std::size_t size) {
    std::string text(size, 0);
    std::iota(text.begin(), text.end(), 1);
    return text;
  };
  for (std::size_t size = 0; size < sizes; ++size) {
    auto* const array = w.m.make_array<char>(size);
    std::ranges::copy(text_of(size), array->begin());
    all->at(size).set(w.m, array);
  }
  w.m.collect(0);
  // Each slides down by less than its own length.
  all->at(0).set(w.m, nullptr);
  w.m.collect();
  for (std::size_t size = 1; size < sizes; ++size)
    EXPECT_EQ(std::string(all->at(size)->begin(), all->at(size)->end()), text_of(size));
}

TEST(Structures, CopiesIntoNewAndOldArraysKeepTheirObjects) {
  TestHeap w;
  const Root old(w.m, w.m.make_array<Ref<Link>>(3));
  w.m.collect();
  {
    const Root fresh(w.m, w.m.make_array<Ref<Link>>(3));
    for (std::size_t i = 0; i < 2; ++i) {
      Link* const link = w.m.make<Link>(nullptr, i + 5);
      fresh->at(i).set(w.m, link);
    }
    w.m.copy(fresh->span().first(2), fresh->span().last(2));
    w.m.copy(fresh->span(), old->span());
  }
  w.m.collect(0);
  EXPECT_EQ((std::array{old->at(0)->number, old->at(1)->number, old->at(2)->number}),
            (std::array<std::size_t, 3>{5, 5, 6}));
}

TEST(Roots, ArgumentsOfMakeSurviveItsCollection) {
  TestHeap w({.max_bytes = 8 * MiB, .torture = true});
  Link* list = w.m.make<Link>(nullptr, 7U);
  for (int i = 0; i < 20; ++i) list = w.m.make<Link>(list, list->number);
  for (int i = 0; i < 20; ++i) list = w.m.make<Link>(list->next, list->next->number);
  int length = 0;
  for (; list != nullptr; list = list->next) length += list->number == 7;
  EXPECT_EQ(length, 21);
  EXPECT_EQ(w.log.size(), 41U);
}

TEST(Roots, MayEndInAnyOrder) {
  TestHeap w;
  std::array<std::optional<Root<Link>>, 3> roots;
  for (std::size_t i = 0; i < roots.size(); ++i) roots[i].emplace(w.m, w.m.make<Link>(nullptr, i));
  roots[1].reset();
  w.m.collect();
  EXPECT_EQ((*roots[0])->number, 0U);
  roots[0].reset();
  w.m.collect();
  EXPECT_EQ((*roots[2])->number, 2U);
}

TEST(Room, AnEvacuationThatRunsOutEndsInACompaction) {
  for (const int generation : {0, 1}) {
    TestHeap w({.max_bytes = 16 * MiB, .young_bytes = 16 * MiB, .workers = 2});
    Root<Link> list(w.m);
    w.prepend(list, 100'000);
    w.m.collect(0);
    w.prepend(list, 400'000);
    w.m.collect(generation);
    ASSERT_EQ(w.log.size(), 3U);
    EXPECT_EQ(w.log[2].cause, Cause::no_room);
    EXPECT_EQ(checked_length(list), 500'000U);
    EXPECT_NEAR(static_cast<double>(w.log[2].bytes_after), 500'000 * 24, 2048 * 8);
  }
}

TEST(Room, ExhaustionIsAnErrorAfterWhichTheHeapWorks) {
  TestHeap w({.max_bytes = 8 * MiB});
  Root<Link> list(w.m);
  try {
    w.prepend(list, 1'000'000);
    FAIL();
  } catch (const OutOfMemory& error) {
    EXPECT_NE(std::string(error.what()).find("no room for an object of 24 bytes"), std::string::npos) << error.what();
  }
  EXPECT_GT(checked_length(list) * 24, 13 * MiB / 2);
  EXPECT_THROW((void)w.m.make_array<char>(2 * MiB), OutOfMemory);
  list = nullptr;
  w.prepend(list, 200'000);
  EXPECT_EQ(checked_length(list), 200'000U);

  const std::size_t collections = w.log.size();
  EXPECT_THROW((void)w.m.make_array<char>(9 * MiB), OutOfMemory);
  EXPECT_THROW((void)w.m.make_array<double>(SIZE_MAX / 4), std::bad_array_new_length);
  EXPECT_EQ(w.log.size(), collections);
}

TEST(Room, MemoryFollowsTheProgramAndNotTheLimit) {
  TestHeap w({.max_bytes = 16 * GiB, .young_bytes = 2 * MiB});
  for (int i = 0; i < 100; ++i) {
    Root<Link> list(w.m);
    w.prepend(list, 10'000);
  }
  EXPECT_LE(w.heap.statistics().peak_bytes, 8 * MiB);
  EXPECT_GE(w.heap.statistics().allocated_bytes, 24'000'000U);
}

TEST(Room, ReferencesReachBothEndsOfTheLargestHeap) {
  TestHeap w({.max_bytes = 32 * GiB});
  const Root low(w.m, w.m.make_array<Ref<Links>>(1));
  {
    const Root high(w.m, w.m.make_array<Ref<Link>>(30'000));
    ASSERT_GT(address_of(high) - address_of(low), 31 * GiB);
    Link* const link = w.m.make<Link>(nullptr, 9U);
    high->at(29'999).set(w.m, link);
    low->at(0).set(w.m, high);
  }
  for (const int generation : {0, 1, 2}) w.m.collect(generation);
  EXPECT_EQ(low->at(0)->at(29'999)->number, 9U);
}

TEST(Room, AHeapLiesInOneWindowWhereverItsAddressSpaceBegins) {
  constexpr Address edge = 5 * window_bytes;
  for (const std::size_t bytes : {4 * MiB, 7 * MiB, GiB, 20 * GiB, window_bytes - 2 * MiB, window_bytes}) {
    for (const std::size_t before_edge : {std::size_t{0}, 2 * MiB, 4 * MiB, bytes / 2, bytes, bytes + 2 * MiB}) {
      const Address room = edge - round_up(before_edge, 2 * MiB);
      const Geometry geometry = Arena::place(room, bytes);
      EXPECT_EQ(geometry.end() - geometry.begin(), std::min(bytes, window_bytes - 2 * MiB));
      EXPECT_EQ(window_of(geometry.begin()), window_of(geometry.end() - 1));
      EXPECT_NE(geometry.begin(), window_of(geometry.begin()));
      EXPECT_GE(geometry.begin(), room);
      EXPECT_LE(geometry.end(), room + Arena::room_for(bytes));
    }
  }
}

TEST(Threads, ABlockedOneDelaysNoCollectionAndAPollingOneStops) {
  TestHeap w;
  const Root kept(w.m, w.m.make<Link>(nullptr, 5U));
  const auto collect_elsewhere = [&] { return std::async(std::launch::async, [&] { Mutator<>(w.heap).collect(); }); };
  w.m.blocking([&] { collect_elsewhere().get(); });
  EXPECT_EQ(w.m.generation_of(kept), 1);
  for (auto other = collect_elsewhere(); other.wait_for(0s) != std::future_status::ready;) w.m.poll();
  EXPECT_EQ(w.m.generation_of(kept), 2);
  EXPECT_EQ(kept->number, 5U);
}

TEST(Threads, RefinementMovesCardsIntoRememberedSetsThatPausesUse) {
  TestHeap w({.max_bytes = 64 * MiB, .pause_goal = 1us, .young_bytes = MiB});
  constexpr std::size_t length = 200'000, slots_in_card = card_bytes / slot_bytes;
  const Root array(w.m, w.m.make_array<Ref<Link>>(length));
  const auto deadline = std::chrono::steady_clock::now() + 60s;
  auto patience = 2ms;  // Grows, for slow machines and sanitizers.
  for (bool refined = false; !refined; patience += patience / 2) {
    ASSERT_LT(std::chrono::steady_clock::now(), deadline);
    w.m.collect();
    for (std::size_t i = 0; i < length; i += slots_in_card) {
      Link* const link = w.m.make<Link>(nullptr, i);
      array->at(i).set(w.m, link);
    }
    w.m.collect(0);
    const Statistics before = w.heap.statistics();
    // A little garbage, since the refiner is in no hurry while no pause is in sight.
    for (int i = 0; i < 10 && !refined; ++i) {
      (void)w.m.make_array<char>(80'000);
      w.m.blocking([&] { std::this_thread::sleep_for(patience); });
      refined = w.heap.statistics().cards_refined >= before.cards_refined + length / slots_in_card;
    }
  }
  w.m.collect(1);
  for (std::size_t i = 0; i < length; i += slots_in_card) ASSERT_EQ(array->at(i)->number, i);
}

TEST(Misuse, IsNamed) {
  for (const Options& wrong :
       {Options{.max_bytes = MiB}, Options{.max_bytes = 10'000'000}, Options{.pause_goal = 0s},
        Options{.max_bytes = 32 * GiB + MiB}, Options{.young_bytes = 2 * GiB}, Options{.workers = 65}})
    EXPECT_THROW(Heap<>{wrong}, std::invalid_argument);
  TestHeap w;
  EXPECT_THROW(w.m.collect(3), std::invalid_argument);
  EXPECT_THROW((void)w.m.generation_of(&w), std::invalid_argument);
  const Root array(w.m, w.m.make_array<Ref<Link>>(3));
  EXPECT_THROW(w.m.copy(array->span(), array->span().first(2)), std::length_error);
}

TEST(MisuseDeathTest, TheVerifierNamesAStoreWithoutItsBarrier) {
  const auto store_behind_the_barrier = [] {
    TestHeap w;
    const Root old(w.m, w.m.make<Link>());
    w.m.collect();
    Link* const young = w.m.make<Link>();
    *slot_at(address_of(&old->next)) = compress(address_of(young));
    w.m.collect(0);
  };
  EXPECT_DEATH(store_behind_the_barrier(), "missed barrier");
}

TEST(Log, IsOneLineForEachCollection) {
  EXPECT_EQ(describe({7, 1, Cause::request, 1500us, 10 * MiB, MiB / 2, 12, 8 * MiB, 2}),
            "#7 gen 1 (request): 10.0 -> 0.5 MiB, 1.500 ms, cards 12, workers 2, young 8.0 MiB");
}

}  // namespace
}  // namespace cardswap::heap
