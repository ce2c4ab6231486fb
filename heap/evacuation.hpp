// A collection of generation 0, or of 0 and 1: copies what the roots and the cards reach into the next generation.
#pragma once

#include <cardswap/heap/crew.hpp>
#include <cardswap/heap/root_set.hpp>
#include <cardswap/heap/spaces.hpp>

namespace cardswap::heap {

struct Evacuated {
  std::array<std::size_t, 2> survived{};  // Bytes of generations 0 and 1.
  // The first quarter of generation 0, in whole regions, and what survived of it.
  std::size_t eldest = 0, eldest_survived = 0;
  std::size_t cards = 0;
  unsigned workers = 1;
  // Some objects found no room and stayed. Every reference is right but no region was freed: a compaction must follow.
  bool ran_out = false;
};

// What becomes of generation 1. Tenured, it turns into generation 2 where it lies, dead objects too.
enum class Gen1 : std::uint8_t { stays, copied, tenured };

Evacuated evacuate(Gen1, Spaces&, RootSet&, Crew&, Cards::Pause&);

}  // namespace cardswap::heap
