#include <cmath>

#include <gtest/gtest.h>

#include <cardswap/heap/policy.hpp>

namespace cardswap::heap {
namespace {

using namespace std::chrono_literals;

// A program on a machine that copies a byte in a nanosecond.
struct Simulation {
  Simulation(Duration goal, std::size_t max_bytes)
      : policy({.max_bytes = max_bytes, .pause_goal = goal}), room(max_bytes) {}

  // Returns the longest pause of the second half.
  Duration run(double survival, double nanoseconds_per_allocated_byte, int pauses = 60) {
    Duration longest{};
    for (int i = 0; i < pauses; ++i) {
      const std::size_t young = policy.young_bytes();
      const Occupancy before{young, gen1, 0, room - young - gen1};
      const int generation = policy.generation_to_collect(before);
      EXPECT_LT(generation, 2);
      const auto survived = static_cast<std::size_t>(survival * static_cast<double>(young));
      const std::size_t promoted = generation == 1 ? std::exchange(gen1, 0) : 0;
      gen1 += survived;
      const Duration pause(survived + promoted);
      policy.after_evacuation(generation, before, {0, gen1, 0, room - gen1}, {.survived = {survived, promoted}}, pause,
                              Duration(std::llround(nanoseconds_per_allocated_byte * static_cast<double>(young))));
      if (i >= pauses / 2) longest = std::max(longest, pause);
    }
    return longest;
  }

  Policy policy;
  std::size_t room, gen1 = 0;
};

TEST(Policy, PausesSettleUnderTheGoalAndNotFarUnder) {
  for (const Duration goal : {2ms, 10ms, 50ms}) {
    for (const double survival : {0.1, 0.5, 1.0}) {
      const Duration longest = Simulation(goal, 4 * GiB).run(survival, 0.1);
      EXPECT_LE(longest, goal);
      EXPECT_GE(longest, goal / 3);
    }
  }
}

TEST(Policy, ASuddenRiseInSurvivalOverrunsTheGoalThreefoldAtMost) {
  Simulation simulation(10ms, 4 * GiB);
  simulation.run(0.01, 0.001);
  const Duration pause = simulation.run(1, 0.1, 1);
  EXPECT_GT(pause, 20ms);
  EXPECT_LE(pause, 31ms);
}

TEST(Policy, GenerationZeroGrowsOnlyWhilePausesCostMuch) {
  Simulation simulation(200ms, GiB);
  simulation.run(0.2, 0.1);
  EXPECT_GT(simulation.policy.young_bytes(), 200 * MiB);
  simulation.run(0, 0.1);
  EXPECT_LE(simulation.policy.young_bytes(), 16 * MiB);
}

TEST(Policy, ABurstOfSurvivorsLeavesGenerationZeroSmall) {
  Simulation simulation(200ms, 4 * GiB);
  simulation.run(0.1, 0.1, 2);
  EXPECT_LE(simulation.policy.young_bytes(), 32 * MiB);
}

TEST(Policy, GenerationZeroGrowsInFewStepsAndOutlastsAFewCheapPauses) {
  Simulation simulation(1s, 4 * GiB);
  simulation.run(0.5, 0.1, 5);
  const std::size_t grown = simulation.policy.young_bytes();
  EXPECT_GT(grown, 600 * MiB);
  simulation.run(0, 0.1, 5);
  EXPECT_GE(simulation.policy.young_bytes(), grown);
}

// After pauses that copy 100 MiB of 200 in half the goal, `survivors` of them from the first quarter.
std::size_t young_bytes_when_the_eldest_leave(std::size_t survivors) {
  Policy policy({.max_bytes = 4 * GiB, .pause_goal = 200ms});
  const Occupancy before{.gen0 = 200 * MiB, .gen1 = 100 * MiB, .free = 3 * GiB}, after{.free = 3 * GiB};
  const Evacuated evacuated{.survived = {100 * MiB, 0}, .eldest = 50 * MiB, .eldest_survived = survivors};
  for (int i = 0; i < 8; ++i) policy.after_evacuation(1, before, after, evacuated, 100ms, 100ms);
  return policy.young_bytes();
}

// The plan allows 68.5 MiB more of survivors: at the average rate of 50%, or at 40% if that is the eldest's.
TEST(Policy, GenerationZeroGrowsPastTheAverageSurvivalWhenItsEldestAreDead) {
  EXPECT_NEAR(young_bytes_when_the_eldest_leave(25 * MiB), 337 * MiB, 10 * MiB);
  EXPECT_NEAR(young_bytes_when_the_eldest_leave(50 * MiB), 337 * MiB, 10 * MiB);
  EXPECT_NEAR(young_bytes_when_the_eldest_leave(20 * MiB), 371 * MiB, 10 * MiB);
}

TEST(Policy, ExpectsToNeedTheRestOfGenerationZeroAndRoomForCopiesButLittleInASmallHeap) {
  const Policy policy({.young_bytes = 64 * MiB});
  EXPECT_EQ(policy.soon_needed({.gen0 = 2 * MiB}), MiB);
  EXPECT_EQ(policy.soon_needed({.gen0 = 2 * MiB, .gen2 = 500 * MiB}), 34 * MiB);
  EXPECT_EQ(policy.soon_needed({.gen0 = 60 * MiB, .gen1 = 10 * MiB, .gen2 = 500 * MiB}), 74 * MiB);
}

TEST(Policy, CollectsEvenASmallGenerationOneOnceItIsOld) {
  Policy policy({.young_bytes = 32 * MiB});
  const Occupancy full{.gen0 = 32 * MiB, .gen1 = KiB, .free = 900 * MiB};
  std::vector<int> chosen;
  for (int i = 0; i < 8; ++i) {
    chosen.push_back(policy.generation_to_collect(full));
    policy.after_evacuation(chosen.back(), full, {.gen1 = KiB, .free = 932 * MiB}, {}, 1us, 10ms);
  }
  EXPECT_EQ(chosen, (std::vector{0, 0, 0, 1, 0, 0, 0, 1}));
}

// The full collections that follow one of `full`, each as long, when an evacuation took `evacuation`.
int repeats_of(std::optional<Duration> full, Duration evacuation, Duration goal) {
  Policy policy({.pause_goal = goal, .young_bytes = 32 * MiB});
  const Occupancy before{.gen0 = 32 * MiB, .free = 900 * MiB}, after{.free = 932 * MiB};
  policy.after_evacuation(0, before, after, {}, evacuation, 10ms);
  int repeats = -1;
  do policy.after_compaction(before, after, full);
  while (++repeats < 100 && policy.generation_to_collect(before) == 2);
  return repeats;
}

TEST(Policy, RepeatsAFullCollectionForAWhileIfItWasCheaperAndMetTheGoal) {
  EXPECT_EQ(repeats_of(20ms, 60ms, 200ms), 11);
  EXPECT_EQ(repeats_of(70ms, 60ms, 200ms), 0);
  EXPECT_EQ(repeats_of(20ms, 60ms, 10ms), 0);
  EXPECT_EQ(repeats_of(std::nullopt, 60ms, 200ms), 0);
}

TEST(Policy, LeavesRoomForTheSurvivors) {
  Simulation simulation(1s, 64 * MiB);
  simulation.run(1, 0.1);
  EXPECT_LT(simulation.policy.young_bytes(), 32 * MiB);
}

TEST(Policy, LeavesRoomForASuddenRiseInSurvival) {
  Simulation simulation(1s, 256 * MiB);
  simulation.run(0.02, 0.01);
  EXPECT_GT(simulation.policy.young_bytes(), 128 * MiB);
  EXPECT_LE(simulation.policy.young_bytes(), 192 * MiB);
}

TEST(Policy, GoesBackToEvacuatingWhenFullCollectionsFindLittleAlive) {
  Policy policy({.max_bytes = 64 * MiB, .young_bytes = 40 * MiB});
  const Occupancy full{.gen0 = 40 * MiB, .free = 24 * MiB};
  EXPECT_EQ(policy.generation_to_collect(full), 2);
  for (int i = 0; i < 3; ++i) policy.after_compaction(full, {.free = 64 * MiB});
  EXPECT_EQ(policy.generation_to_collect(full), 0);
}

TEST(Policy, UsesAllTheRoomBeforeAFullCollectionThatCannotBeAvoided) {
  Policy policy({.max_bytes = 64 * MiB});
  policy.after_compaction({}, {.gen1 = 40 * MiB, .free = 24 * MiB});
  EXPECT_EQ(policy.young_bytes(), 24 * MiB);
}

TEST(Policy, CollectsGenerationTwoLongBeforeAHugeHeapIsFull) {
  Policy policy({.max_bytes = 32 * GiB});
  policy.after_compaction({}, {.gen2 = GiB, .free = 31 * GiB});
  EXPECT_EQ(policy.generation_to_collect({.gen2 = 2 * GiB, .free = 30 * GiB}), 0);
  EXPECT_EQ(policy.generation_to_collect({.gen2 = 5 * GiB, .free = 27 * GiB}), 2);
}

}  // namespace
}  // namespace cardswap::heap
