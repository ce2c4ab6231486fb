// When to collect, and which generation. Arithmetic only: it reads no clock and touches no heap.
#pragma once

#include <optional>

#include <cardswap/heap/evacuation.hpp>
#include <cardswap/heap/options.hpp>

namespace cardswap::heap {

// In bytes.
struct Occupancy {
  [[nodiscard]] std::size_t in_use() const { return gen0 + gen1 + gen2; }
  std::size_t gen0 = 0, gen1 = 0, gen2 = 0, free = 0;
};

class Policy {
 public:
  explicit Policy(const Options&);

  // What generation 0 may hold.
  [[nodiscard]] std::size_t young_bytes() const { return young_bytes_; }
  [[nodiscard]] std::size_t young_left(const Occupancy& now) const {
    return young_bytes_ - std::min(young_bytes_, now.gen0);
  }
  [[nodiscard]] bool gen2_is_due(const Occupancy& now) const { return now.gen2 > gen2_budget_; }
  [[nodiscard]] int generation_to_collect(const Occupancy& now) const;
  // Whether to copy generation 1 could alone overrun the goal, so that its regions had better move up as they are.
  [[nodiscard]] bool gen1_is_too_large(const Occupancy& now) const;
  // The free room that allocation and the next collection are about to take. A small heap is not expected to grow much.
  [[nodiscard]] std::size_t soon_needed(const Occupancy& now) const;

  // `running` is the time since the last pause.
  void after_evacuation(int generation, const Occupancy& before, const Occupancy& after, const Evacuated&,
                        Duration pause, Duration running);
  // `pause` is left out for one on request: the program chose its moment, so it says little about the next.
  void after_compaction(const Occupancy& before, const Occupancy& after, std::optional<Duration> pause = {});
  // Also after a large object has taken some of the room.
  void resize(const Occupancy& now);

 private:
  // Rises at once and falls slowly, since to guess too low costs more than to guess too high.
  struct Estimate {
    void add(double sample) { value = sample > value ? sample : value + 0.5 * (sample - value); }
    double value;
  };

  [[nodiscard]] double room_needed(double gen0, double gen1) const;
  [[nodiscard]] double work_per_young_byte(double young, const Evacuated&) const;
  void weigh_throughput(double young, double pause, double period);

  double goal_, planned_;  // In nanoseconds.
  std::size_t max_bytes_, fixed_young_bytes_;
  std::size_t young_bytes_ = 0, gen2_budget_ = 0;
  double wanted_young_bytes_;  // For throughput, whatever the goal and the room allow.
  double overspent_ = 0;       // Nanoseconds of pauses beyond their share.
  double largest_young_ = 0;   // So much memory has been touched already.
  int cheap_pauses_ = 0;       // In a row.
  std::size_t gen1_age_ = 0;   // Bytes allocated since its oldest objects came.
  double evacuation_pause_ = 0;
  bool compaction_is_cheaper_ = false;
  // Work is counted in bytes copied.
  Estimate nanoseconds_per_work_{1}, work_per_young_byte_{1};
  std::array<Estimate, 2> survival_{{{1}, {1}}};
};

}  // namespace cardswap::heap
