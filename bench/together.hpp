// Work on several threads at once.
#pragma once

#include <algorithm>
#include <latch>
#include <thread>

#include <sched.h>

#include <cardswap/bench/harness.hpp>

namespace cardswap::bench {

inline cpu_set_t allowed_cores() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  return allowed;
}

inline unsigned available_cores() {
  const cpu_set_t allowed = allowed_cores();
  return static_cast<unsigned>(CPU_COUNT(&allowed));
}

// Keeps the calling thread on the `index`th of its cores. Left alone, the kernel lets new threads share one core for
// milliseconds, and they would not contend at all.
inline void pin_to_core(unsigned index) {
  const cpu_set_t allowed = allowed_cores();
  cpu_set_t chosen{};
  index %= available_cores();
  for (int core = 0; core < CPU_SETSIZE; ++core)
    if (CPU_ISSET(core, &allowed) && index-- == 0) CPU_SET(core, &chosen);
  sched_setaffinity(0, sizeof chosen, &chosen);
}

// How many threads can contend on this machine, up to `most`. Throws Skipped if that is one.
inline unsigned contending_threads(unsigned most) {
  if (available_cores() < 2) throw Skipped("needs two cores");
  return std::min(most, available_cores());
}

// Runs work(0) to work(threads - 1) from a common start, and returns the seconds that the slowest took.
inline double seconds_together(unsigned threads, const std::function<void(unsigned)>& work) {
  std::vector<double> seconds(threads);
  std::latch ready(threads);
  {
    std::vector<std::jthread> team;
    team.reserve(threads);
    for (unsigned index = 0; index < threads; ++index) {
      team.emplace_back([&, index] {
        pin_to_core(index);
        for (ready.count_down(); !ready.try_wait();) std::this_thread::yield();
        seconds[index] = seconds_of([&] { work(index); });
      });
    }
  }
  return *std::max_element(seconds.begin(), seconds.end());
}

}  // namespace cardswap::bench
