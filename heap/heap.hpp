// A precise, moving heap of three generations, built on the library's public interface. The barrier picks the protocol.
#pragma once

#include <cardswap/heap/mutator.hpp>

namespace cardswap::heap {

// Must outlive its mutators and global roots.
template <Barrier B = Tuned<>>
class Heap {
 public:
  // Throws std::invalid_argument for a wrong option.
  explicit Heap(const Options& options = {})
      : arena_(checked_bytes(options)), cards_(arena_, options), collector_(arena_, cards_, options) {}

  // For any thread.
  [[nodiscard]] Statistics statistics() const { return collector_.statistics(); }

  // For Global.
  Collector& collector() { return collector_; }

 private:
  friend Mutator<B>;

  Arena arena_;
  TrackedCards<B> cards_;
  Collector collector_;
};

}  // namespace cardswap::heap
