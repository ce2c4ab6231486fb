#include <stdexcept>

#include <cardswap/heap/options.hpp>
#include <cardswap/heap/slot.hpp>

namespace cardswap::heap {

std::string describe(const Collection& collection) {
  constexpr std::array causes{"allocation", "request", "no room"};
  const auto mebibytes = [](std::size_t bytes) { return static_cast<double>(bytes) / MiB; };
  std::array<char, 200> line;
  std::snprintf(line.data(), line.size(),
                "#%ju gen %d (%s): %.1f -> %.1f MiB, %.3f ms, cards %zu, workers %u, young %.1f MiB",
                std::uintmax_t{collection.number}, collection.generation,
                causes[static_cast<std::size_t>(collection.cause)], mebibytes(collection.bytes_before),
                mebibytes(collection.bytes_after), std::chrono::duration<double, std::milli>(collection.pause).count(),
                collection.cards, collection.workers, mebibytes(collection.young_bytes));
  return line.data();
}

std::size_t checked_bytes(const Options& options) {
  const auto need = [](bool right, const char* rule) {
    if (!right) throw std::invalid_argument(rule);
  };
  need(options.max_bytes >= 4 * MiB && options.max_bytes <= window_bytes, "max_bytes must be from 4 MiB to 32 GiB");
  need(options.max_bytes % MiB == 0, "max_bytes must be a whole number of MiB");
  need(options.pause_goal.count() > 0, "pause_goal must be positive");
  need(options.young_bytes <= options.max_bytes, "young_bytes must not exceed max_bytes");
  need(options.workers <= 64, "workers must be at most 64");
  need(options.refiners <= 64, "refiners must be at most 64");
  return options.max_bytes;
}

OutOfMemory::OutOfMemory(const char* what_failed, std::size_t bytes) {
  std::snprintf(message_.data(), message_.size(), "%s (%zu bytes)", what_failed, bytes);
}

OutOfMemory::OutOfMemory(std::size_t wanted, std::size_t in_use, std::size_t max_bytes) {
  std::snprintf(message_.data(), message_.size(),
                "the heap has no room for an object of %zu bytes: %zu bytes are live, and max_bytes is %zu", wanted,
                in_use, max_bytes);
}

}  // namespace cardswap::heap
