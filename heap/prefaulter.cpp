#include <cardswap/heap/prefaulter.hpp>

namespace cardswap::heap {
namespace {

constexpr std::size_t least_batch_bytes = 4 * MiB, most_batch_bytes = 32 * MiB;

// Downwards, towards the thread that is filling this memory. If that one followed, both would clear the same pages.
void populate(Range range) {
  for (Address end = range.end; end > range.begin; end -= Pages::huge_bytes)
    if (madvise(bytes_at(end - Pages::huge_bytes), Pages::huge_bytes, Prefaulter::advice) != 0) return;
}

}  // namespace

void Prefaulter::expect(Range soon_used) {
  const Address begin = std::max(reached_, round_up(soon_used.begin, Pages::huge_bytes));
  const Address end = std::min(soon_used.end, begin + most_batch_bytes) & -Pages::huge_bytes;
  if (end < begin + least_batch_bytes) return;
  if (batch_.valid() && batch_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  reached_ = end;
  try {
    batch_ = std::async(std::launch::async, populate, Range{begin, end});
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): no allocation should fail for want of a thread.
  }
}

}  // namespace cardswap::heap
