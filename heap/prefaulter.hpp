// Fresh memory costs more in page faults than in filling it with objects, so another thread takes them in advance.
#pragma once

#include <future>

#include <cardswap/heap/arena.hpp>

namespace cardswap::heap {

// For one thread at a time. Only advice: it changes no byte, and what it leaves out is faulted in on first use.
class Prefaulter {
 public:
  static constexpr int advice = 23;  // MADV_POPULATE_WRITE, which older C libraries do not name.

  // Returns at once. It goes upwards through the heap, and never over the same memory twice.
  void expect(Range soon_used);

 private:
  Address reached_ = 0;
  std::future<void> batch_;
};

}  // namespace cardswap::heap
