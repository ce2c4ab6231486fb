// Where objects go, and what happens when room runs out.
#include <gtest/gtest.h>

#include <cardswap/tests/heap/test_heap.hpp>

namespace cardswap::heap {
namespace {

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

}  // namespace
}  // namespace cardswap::heap
