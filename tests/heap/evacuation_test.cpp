#include <gtest/gtest.h>

#include <cardswap/heap/evacuation.hpp>
#include <cardswap/heap/tracked_cards.hpp>

namespace cardswap::heap {
namespace {

TEST(Evacuation, CountsTheSurvivorsOfTheFirstQuarterApart) {
  const Arena arena(16 * MiB);
  TrackedCards<Tuned<>> cards(arena, {});
  Spaces spaces(arena, cards, false);
  Crew crew(1, 16 * MiB);
  RootSet roots;
  for (std::size_t region = 0; region < 8; ++region) {
    const Address begin = spaces.take(Space::gen0, region_bytes, region_bytes).begin;
    word_at(begin) = Header::array((KiB << region % 4) - word_bytes, false).bits;
    roots.globals.push_back(begin + word_bytes);
  }

  Evacuated evacuated;
  cards.in_pause([&](Cards::Pause& pause) { evacuated = evacuate(Gen1::stays, spaces, roots, crew, pause); });
  EXPECT_EQ(evacuated.survived[0], 30 * KiB);
  EXPECT_EQ(evacuated.eldest, 2 * MiB);
  EXPECT_EQ(evacuated.eldest_survived, 3 * KiB);
}

}  // namespace
}  // namespace cardswap::heap
