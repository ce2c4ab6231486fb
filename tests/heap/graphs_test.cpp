#include <cardswap/barriers/fenced.hpp>
#include <cardswap/barriers/swap.hpp>
#include <cardswap/tests/heap/shadow_graph.hpp>

namespace cardswap::heap::testing {
namespace {

using namespace std::chrono_literals;

template <class B>
class RandomGraphs : public ::testing::Test {};
using Barriers = ::testing::Types<Fenced<>, Swap<>, Tuned<>>;
TYPED_TEST_SUITE(RandomGraphs, Barriers, );

// The same programs in every run, and others with --gtest_random_seed=N.
unsigned seed(unsigned offset) { return static_cast<unsigned>(GTEST_FLAG_GET(random_seed)) * 16 + offset; }

TYPED_TEST(RandomGraphs, OneThread) {
  const GraphRun<TypeParam> run(
      {.seed = seed(1), .steps = 40'000, .options = {.max_bytes = 64 * MiB, .young_bytes = 128 * KiB, .workers = 1}});
  const auto collections = run.statistics().collections;
  EXPECT_GT(collections[0], collections[1]);
  EXPECT_GT(collections[1], collections[2]);
  EXPECT_GT(run.compared, 10'000U);
}

// So short a goal keeps the refiners busy.
TYPED_TEST(RandomGraphs, SeveralThreadsWithRefinement) {
  const Options options{.max_bytes = 128 * MiB, .pause_goal = 1us, .young_bytes = 4 * MiB, .workers = 3, .refiners = 2};
  const GraphRun<TypeParam> run({.seed = seed(2), .threads = 3, .steps = 25'000, .options = options, .roots = 3000});
  EXPECT_GT(run.compared, 50'000U);
}

// So much survives that generation 1 is too large to copy.
TYPED_TEST(RandomGraphs, WithGenerationOneTenured) {
  const Options options{.max_bytes = 256 * MiB, .pause_goal = 1us, .young_bytes = 16 * MiB, .workers = 2};
  const GraphRun<TypeParam> run(
      {.seed = seed(5), .steps = 300'000, .options = options, .roots = 160'000, .asks_for_collections = false});
  EXPECT_GT(run.tenured, 100U);
}

TYPED_TEST(RandomGraphs, Torture) {
  const GraphRun<TypeParam> run({.seed = seed(3),
                                 .threads = 2,
                                 .steps = 250,
                                 .options = {.max_bytes = 32 * MiB, .torture = true},
                                 .large_one_in = 100});
  EXPECT_GT(run.statistics().collections[0], 500U);
}

TYPED_TEST(RandomGraphs, InTooSmallAHeap) {
  const GraphRun<TypeParam> run({.seed = seed(4),
                                 .threads = 2,
                                 .steps = 15'000,
                                 .options = {.max_bytes = 5 * MiB, .young_bytes = 3 * MiB, .workers = 2},
                                 .roots = 512,
                                 .large_one_in = 300,
                                 .may_run_out = true});
  EXPECT_GT(run.for_want_of_room, 0U);
}

}  // namespace
}  // namespace cardswap::heap::testing
