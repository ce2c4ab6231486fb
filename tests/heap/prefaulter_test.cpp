#include <gtest/gtest.h>

#include <cardswap/heap/prefaulter.hpp>

namespace cardswap::heap {
namespace {

// A character for each 2 MiB: '#' if all of it is in memory, '.' if none is.
std::string residence(const Pages& pages, std::size_t bytes) {
  std::string map;
  std::vector<unsigned char> flags(Pages::huge_bytes / static_cast<std::size_t>(getpagesize()));
  for (std::size_t offset = 0; offset < bytes; offset += Pages::huge_bytes) {
    EXPECT_EQ(mincore(bytes_at(pages.begin() + offset), Pages::huge_bytes, flags.data()), 0);
    const auto in_memory = std::ranges::count_if(flags, [](unsigned char flag) { return (flag & 1) != 0; });
    map += in_memory == 0 ? '.' : in_memory == std::ssize(flags) ? '#' : '?';
  }
  return map;
}

TEST(Prefaulter, TakesWholeHugePagesWithinTheRangeAndChangesNoByte) {
  const Pages probe(Pages::huge_bytes, Pages::Size::huge), pages(16 * MiB, Pages::Size::huge);
  madvise(bytes_at(probe.begin()), Pages::huge_bytes, Prefaulter::advice);
  if (residence(probe, Pages::huge_bytes) != "#") GTEST_SKIP() << "this kernel or emulator ignores the advice";

  word_at(pages.begin() + 4 * MiB) = 7;
  Prefaulter().expect({pages.begin() + MiB, pages.begin() + 11 * MiB});
  EXPECT_EQ(residence(pages, 16 * MiB), ".####...");
  EXPECT_EQ(word_at(pages.begin() + 4 * MiB), 7U);

  Prefaulter().expect({pages.begin() + 12 * MiB, pages.begin() + 15 * MiB});
  EXPECT_EQ(residence(pages, 16 * MiB), ".####...") << "too little to start a thread for";
}

}  // namespace
}  // namespace cardswap::heap
