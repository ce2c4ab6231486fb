// What a program sees of the heap: generations, threads, errors and the log.
#include <future>

#include <gtest/gtest.h>

#include <cardswap/tests/heap/test_heap.hpp>

namespace cardswap::heap {
namespace {

using namespace std::chrono_literals;

using Generations = std::vector<int>;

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

TEST(MisuseDeathTest, ARefOutsideTheHeapIsNamed) {
  const auto store_into_a_local = [] {
    TestHeap w;
    Link* const link = w.m.make<Link>();
    Ref<Link>().set(w.m, link);
  };
  EXPECT_DEATH(store_into_a_local(), "outside the heap");

  // As when make() meets a constructor that takes a Ref. A real heap may by chance share the stack's window.
  const int on_the_stack = 0;
  const Initial<Link> far{reinterpret_cast<Link*>(address_of(&on_the_stack) + 2 * window_bytes)};
  EXPECT_DEATH((void)Ref<Link>(far), "must be a heap::Initial");
}

TEST(Log, IsOneLineForEachCollection) {
  EXPECT_EQ(describe({7, 1, Cause::request, 1500us, 10 * MiB, MiB / 2, 12, 8 * MiB, 2}),
            "#7 gen 1 (request): 10.0 -> 0.5 MiB, 1.500 ms, cards 12, workers 2, young 8.0 MiB");
}

}  // namespace
}  // namespace cardswap::heap
