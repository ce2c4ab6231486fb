// The programs of `bench heap` on other collectors: jdk-g1, jdk-parallel, jdk-zgc, dotnet and boehm.
// Their sources in peers/ are part of this library, and are compiled when a peer first runs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <cardswap/bench/harness.hpp>

namespace cardswap::bench {

// Every collector gets this much, reserved from the start where it has such a setting.
inline constexpr std::size_t program_heap_bytes = std::size_t{512} << 20;

// What one run of a program did, on our heap or a peer's.
struct ProgramRun {
  double seconds = 0;
  std::int64_t checksum = 0;
  std::vector<double> pause_seconds{};
  std::size_t peak_bytes = 0;
};

// In the unit "s", with the columns pauses, paused_ms, median_pause_ms, p99_pause_ms, max_pause_ms, peak_mib and
// checksum. Throws WrongResult unless the checksum is the expected one.
Sample sample_of(ProgramRun run, std::int64_t expected_checksum);

// The most memory that a process has had resident; 0 stands for this process.
std::size_t peak_resident_bytes(int process = 0);

// Adds the case `program` for each peer. A peer warms itself up while it is prepared.
void add_peers(Suite& suite, const std::string& program, std::int64_t expected_checksum);

}  // namespace cardswap::bench
