// The short stress run that CI repeats under each sanitizer.
#include <absl/base/config.h>
#include <gtest/gtest.h>

#include <cardswap/barriers/swap.hpp>
#include <cardswap/stress/coverage.hpp>
#include <cardswap/stress/history.hpp>
#include <cardswap/stress/run.hpp>
#include <cardswap/stress/scenarios.hpp>
#include <cardswap/stress/subjects.hpp>
#include <cardswap/stress/tracked_subject.hpp>

namespace cardswap::stress {
namespace {

#if defined(ABSL_HAVE_THREAD_SANITIZER)
constexpr bool finding_races = true, checking_addresses = false;
#elif defined(ABSL_HAVE_ADDRESS_SANITIZER)
constexpr bool finding_races = false, checking_addresses = true;
#else
constexpr bool finding_races = false, checking_addresses = false;
#endif

// A run ends as soon as it has shown what it is for; the long limit is for crowded machines.
constexpr Limits brief{.length = Seconds(0.05), .at_most = Seconds(60)};
constexpr Limits until_caught{.length = brief.at_most, .at_most = brief.at_most};

TEST(Scenarios, ShippedCodeLosesNothing) {
  for (const Scenario& scenario : scenarios()) {
    if (scenario.expect == Verdict::fails) continue;
    const Result result = judge(scenario, brief);
    EXPECT_EQ(result.verdict, Verdict::holds)
        << scenario.name << ": " << result.outcome.failure << result.outcome.missing;
    EXPECT_GT(result.outcome.stores + result.outcome.buffers, 0U) << scenario.name;
  }
}

TEST(Scenarios, MutantsAreCaught) {
  if (finding_races) GTEST_SKIP() << "the swap without a handshake races by design";
  if (usable_cores().size() < 2) GTEST_SKIP() << "it takes two cores";
  for (const Scenario& scenario : scenarios()) {
    if (scenario.expect == Verdict::holds) continue;
    // The sanitizer puts so many instructions between the store and the load that some processors never reorder them.
    if (checking_addresses && scenario.name == "mutants/no-barrier-fence") continue;
    const Result result = judge(scenario, brief);
    EXPECT_EQ(result.verdict, Verdict::fails) << scenario.name;
    EXPECT_NE(result.outcome.failure.find("slot 0x"), std::string::npos) << result.outcome.failure;
  }
}

TEST(Scenarios, AMutantThatGetsAwayIsIncomplete) {
  const Scenario harmless{"", "", "", 0, [](const Limits&) { return Outcome{}; }, 0, Verdict::fails};
  EXPECT_EQ(judge(harmless, brief).verdict, Verdict::incomplete);
}

TEST(Run, ShowsNothingUnlessItReachesItsStates) {
  const Limits limits{.length = Seconds(0.01), .at_most = Seconds(0.05)};
  EXPECT_NE(run(swap_subject(), {.must_count = Counter::log_overflows}, limits).missing, "");
}

TEST(Run, CatchesAWayOfStoringThatSkipsARareBarrier) {
  const auto careless = [](auto& mutator, Address* slot, Address value) {
    StdAtomics::store(*slot, value);
    if (address_of(slot) % (16 * KiB) != 0) mutator.after_store(slot, value);
  };
  EXPECT_EQ(run(tracked<Tracker<SlotHost<>, Swap<>>>(careless), {.pattern = Pattern::once_per_card}, until_caught).lost,
            1U);
}

// Our queue, but it swallows every fiftieth buffer.
struct LeakyQueue final : Queue {
  LeakyQueue(std::uint32_t lanes, BufferId buffers) : queue(queue_kinds().front().make(lanes, buffers)) {}
  [[nodiscard]] bool reserved() const override { return queue->reserved(); }
  bool push(std::uint32_t lane, BufferId buffer) override {
    return pushes.fetch_add(1) % 50 == 49 || queue->push(lane, buffer);
  }
  std::size_t pop(Cursor& cursor, std::span<BufferId> batch) override { return queue->pop(cursor, batch); }

  std::unique_ptr<Queue> queue;
  Statistic pushes;
};

TEST(Run, AQueueThatDropsBuffersFailsAllThreeChecks) {
  const auto make = [](std::uint32_t lanes, BufferId buffers) -> std::unique_ptr<Queue> {
    return std::make_unique<LeakyQueue>(lanes, buffers);
  };
  const QueueKind leaky{"leaky", make, true};
  EXPECT_EQ(run_histories(leaky, {}, until_caught).lost, 1U);
  EXPECT_EQ(run_coverage(fenced_subject(leaky), 2, until_caught).lost, 1U);
  // The cards are still dirty in the table, so only judging by what the pause hands over finds this.
  EXPECT_EQ(run(fenced_subject(leaky), {.pattern = Pattern::once_per_card}, until_caught).lost, 1U);
}

}  // namespace
}  // namespace cardswap::stress
