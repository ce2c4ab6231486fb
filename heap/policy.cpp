#include <cardswap/heap/policy.hpp>

namespace cardswap::heap {
namespace {

// Generation 0 starts small enough to stay in the cache, and grows while pauses take more than their share of time.
constexpr double cached_young_bytes = 16 * MiB, least_young_bytes = 256 * KiB;
constexpr double most_pause_share = 0.04, least_pause_share = 0.005, nanoseconds_per_fresh_byte = 0.3;
constexpr int cheap_pauses_to_shrink = 8;
constexpr double most_young_share = 0.75;  // Of the room. The rest is for a sudden rise in survival.

// What outlives this much allocation gains little by waiting, and its dead would keep young objects alive.
constexpr std::size_t ripe_age = 128 * MiB;

// A pause is planned to end before the goal: by a share of it for the estimates' error, and by a helper's late start.
constexpr double least_margin_share = 0.15, most_margin_share = 0.3, scheduling_nanoseconds = 1.5e6;
constexpr double gen1_share = 0.15;  // Of the goal: what generation 1 may add to a pause before it is collected.
constexpr double worst_overrun = 3;  // In goals: the pause if all of generation 0 suddenly survived.
constexpr std::size_t least_tenured_bytes = 4 * MiB;
constexpr double work_per_card = 256, least_telling_work = 256 * KiB;

constexpr std::size_t lookahead_bytes = 32 * MiB;

constexpr std::size_t least_gen2_budget = 256 * MiB, gen2_growth = 4;

double real(std::size_t bytes) { return static_cast<double>(bytes); }
double real(Duration duration) { return static_cast<double>(duration.count()); }

}  // namespace

Policy::Policy(const Options& options)
    : goal_(real(options.pause_goal)),
      planned_(goal_ - std::min(most_margin_share * goal_, least_margin_share * goal_ + scheduling_nanoseconds)),
      max_bytes_(options.max_bytes),
      fixed_young_bytes_(options.young_bytes),
      wanted_young_bytes_(cached_young_bytes) {
  after_compaction({}, {.free = max_bytes_});
}

double Policy::room_needed(double gen0, double gen1) const {
  const auto with_margin = [](const Estimate& survival) { return std::min(1.1, 1.2 * survival.value + 0.05); };
  return gen0 * with_margin(survival_[0]) + gen1 * with_margin(survival_[1]);
}

int Policy::generation_to_collect(const Occupancy& now) const {
  const bool gen1_is_due = now.gen1 >= young_bytes_ / 4 || (now.gen1 != 0 && gen1_age_ + now.gen0 >= ripe_age) ||
                           real(now.gen1) * nanoseconds_per_work_.value >= gen1_share * goal_;
  if (gen2_is_due(now) || compaction_is_cheaper_) return 2;
  if (room_needed(real(now.gen0), gen1_is_due ? real(now.gen1) : 0) > real(now.free)) return 2;
  return gen1_is_due ? 1 : 0;
}

bool Policy::gen1_is_too_large(const Occupancy& now) const {
  return now.gen1 > least_tenured_bytes && real(now.gen1) * nanoseconds_per_work_.value > goal_;
}

std::size_t Policy::soon_needed(const Occupancy& now) const {
  const std::size_t allocated = std::min(lookahead_bytes, young_left(now));
  const double copied = real(now.gen0) * survival_[0].value + real(now.gen1) * survival_[1].value;
  return std::min(allocated + static_cast<std::size_t>(copied), now.in_use() / 2);
}

void Policy::after_evacuation(int generation, const Occupancy& before, const Occupancy& after,
                              const Evacuated& evacuated, Duration pause, Duration running) {
  const double young = real(evacuated.survived[0]), older = real(evacuated.survived[1]);
  const double cards = real(evacuated.cards) * work_per_card, work = young + older + cards;
  if (work >= least_telling_work) nanoseconds_per_work_.add(real(pause) / work);
  if (generation == 1 && before.gen1 != 0) survival_[1].add(older / real(before.gen1));
  gen1_age_ = generation == 1 || before.gen1 == 0 ? 0 : gen1_age_ + before.gen0;
  compaction_is_cheaper_ = false;
  // A collection on request, of a generation that is far from full, says little about the next.
  if (before.gen0 > young_bytes_ / 2) {
    survival_[0].add(young / real(before.gen0));
    work_per_young_byte_.add(work_per_young_byte(real(before.gen0), evacuated));
    evacuation_pause_ = real(pause);
    weigh_throughput(real(before.gen0), real(pause), real(pause + running));
  }
  resize(after);
}

// At the size that would take the planned time. A larger generation 0 adds only objects that are older than its eldest
// now, and no more of those survive. Where the live data is bounded, that is far less than the average.
double Policy::work_per_young_byte(double young, const Evacuated& evacuated) const {
  const double copies = 1 + survival_[1].value;  // A survivor may be copied twice, the second time with newer ones.
  const double for_cards = real(evacuated.cards) * work_per_card / young;
  const double average = copies * real(evacuated.survived[0]) / young + for_cards;
  const double planned = planned_ / nanoseconds_per_work_.value, spare = planned - average * young;
  if (spare <= 0 || evacuated.eldest == 0) return average;
  const double added = copies * real(evacuated.eldest_survived) / real(evacuated.eldest) + for_cards;
  return std::min(average, planned * added / (young * added + spare));
}

// Fresh memory costs page faults, so generation 0 takes only as much of it as the pauses have overspent. A short burst
// of survivors then leaves it small.
void Policy::weigh_throughput(double young, double pause, double period) {
  const double allowed = most_pause_share * period;
  overspent_ = std::max(0.0, overspent_ + pause - allowed);
  largest_young_ = std::max(largest_young_, young);
  const double affordable = largest_young_ + overspent_ / nanoseconds_per_fresh_byte;
  if (pause > allowed && affordable >= 2 * young) {
    wanted_young_bytes_ = std::max(wanted_young_bytes_, std::clamp(young * pause / allowed, 2 * young, affordable));
    overspent_ = 0;
  }
  cheap_pauses_ = pause < least_pause_share * period ? cheap_pauses_ + 1 : 0;
  if (cheap_pauses_ == cheap_pauses_to_shrink) {
    wanted_young_bytes_ = std::max(cached_young_bytes, std::min(wanted_young_bytes_, young) / 2);
    cheap_pauses_ = 0;
  }
}

void Policy::after_compaction(const Occupancy& before, const Occupancy& after, std::optional<Duration> pause) {
  // Dead objects of generation 2 can keep so many young ones alive that it costs less to collect everything. The
  // memory of that fades, so that an evacuation is tried again.
  compaction_is_cheaper_ = pause && real(*pause) < std::min(evacuation_pause_, planned_);
  evacuation_pause_ *= 0.9;
  // Or a guess too high to risk an evacuation would never be corrected.
  if (before.gen0 > young_bytes_ / 2) survival_[0].add(real(after.gen1) / real(before.gen0));
  gen1_age_ = 0;
  const std::size_t live = after.gen1 + after.gen2;
  gen2_budget_ = std::min(std::max(least_gen2_budget, gen2_growth * live), live + (max_bytes_ - live) / 2);
  resize(after);
}

void Policy::resize(const Occupancy& now) {
  const double for_goal =
      std::min(planned_ / work_per_young_byte_.value, worst_overrun * goal_) / nanoseconds_per_work_.value;
  const double room = real(now.free + now.gen0);
  const double for_room = (room - room_needed(0, real(now.gen1)) - 2 * real(region_bytes)) / (1 + room_needed(1, 0));
  // With so little room for copies the next collection will be a full one, which needs none and had better come late.
  const double bytes = std::max(
      least_young_bytes,
      for_room < room / 8 ? room : std::min({wanted_young_bytes_, for_goal, for_room, most_young_share * room}));
  young_bytes_ = fixed_young_bytes_ != 0 ? fixed_young_bytes_ : static_cast<std::size_t>(bytes);
}

}  // namespace cardswap::heap
