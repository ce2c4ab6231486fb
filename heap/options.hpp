// What a user can set, what the heap reports, and how it fails.
#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <new>
#include <string>

#include <cardswap/core/geometry.hpp>

namespace cardswap::heap {

inline constexpr int generations = 3, oldest = generations - 1;

enum class Cause : std::uint8_t {
  allocation,  // Generation 0 is full, or generation 2 has outgrown its budget.
  request,     // Mutator::collect().
  no_room,     // The collection before this one ran out of room, or freed too little.
};

struct Collection {
  std::uint64_t number = 0;  // From 1.
  int generation = 0;
  Cause cause = Cause::allocation;
  std::chrono::nanoseconds pause{};  // From the request to stop.
  std::size_t bytes_before = 0, bytes_after = 0;
  std::size_t cards = 0;        // Scanned in the pause.
  std::size_t young_bytes = 0;  // What may be allocated before the next collection.
  unsigned workers = 1;
};

// One line for a log, without the line break.
std::string describe(const Collection&);

struct Statistics {
  // As in .NET, a collection counts for its generation and for each younger one.
  std::array<std::uint64_t, generations> collections{};
  std::array<std::size_t, generations> bytes{};  // In use now, garbage included.
  std::size_t allocated_bytes = 0;               // Since the start, counted a buffer at a time.
  std::size_t peak_bytes = 0;                    // Of all regions that were ever in use.
  std::chrono::nanoseconds total_pause{}, longest_pause{};
  std::uint64_t cards_refined = 0, cards_scanned_in_pauses = 0;
};

struct Options {
  std::size_t max_bytes = GiB;  // Whole MiB, from 4 MiB to 32 GiB. Memory is taken as it is needed.
  std::chrono::nanoseconds pause_goal = std::chrono::milliseconds(200);  // For generations 0 and 1.
  std::size_t young_bytes = 0;  // Fixes the size of generation 0. At 0 it adapts.
  unsigned workers = 0;         // Threads in a pause. 0 is one for each processor, up to 8.
  unsigned refiners = 1;        // 0 turns refinement off.
  // Called after each collection while the world is still stopped. It may read objects, roots and statistics, and
  // must not allocate, store references or throw.
  std::function<void(const Collection&)> on_collection{};

  // For finding faults.
  bool verify = false;   // Ends the program at a pause that would lose a card, and overwrites what was freed.
  bool torture = false;  // Collects at every allocation.
};

// Returns `max_bytes`, or throws std::invalid_argument for any wrong option.
std::size_t checked_bytes(const Options&);

// The heap stays usable: drop some references and allocate again.
class OutOfMemory : public std::bad_alloc {
 public:
  OutOfMemory(const char* what_failed, std::size_t bytes);
  OutOfMemory(std::size_t wanted, std::size_t in_use, std::size_t max_bytes);
  [[nodiscard]] const char* what() const noexcept override { return message_.data(); }

 private:
  std::array<char, 160> message_{};
};

}  // namespace cardswap::heap
