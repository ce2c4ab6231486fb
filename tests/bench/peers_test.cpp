#include <cstdlib>

#include <gtest/gtest.h>

#include <cardswap/bench/peers.hpp>
#include <cardswap/bench/shell.hpp>

namespace cardswap::bench {
namespace {

double column(const std::vector<Extra>& extras, const std::string& name) {
  for (const Extra& extra : extras)
    if (extra.name == name) return std::get<double>(extra.value);
  return -1;
}

// A JDK made of shell scripts. A toolchain is looked for once in a process, so each use is a death test's child.
Results run_on_fake_jdk(const std::string& version, const std::string& answer) {
  const Scratch home;
  std::filesystem::create_directory(home.path() / "bin");
  home.write("bin/javac", "#!/bin/sh\necho javac " + version + '\n');
  home.write("bin/java", "#!/bin/sh\n[ \"$1\" = --version ] && exec echo openjdk " + version +
                             "\nwhile read -r name; do " + answer + "; done\n");
  for (const char* tool : {"bin/java", "bin/javac"})
    std::filesystem::permissions(home.path() / tool, std::filesystem::perms::owner_all);
  setenv("JAVA_HOME", home.path().c_str(), 1);
  Suite suite{.name = "heap", .description = ""};
  add_peers(suite, "trees", -7);
  return run(suite, {.patterns = {"jdk-g1"}, .peers = true, .repeats = 2});
}

[[noreturn]] void print_row_of_fake_jdk(const std::string& version, const std::string& answer) {
  const Row row = run_on_fake_jdk(version, answer).rows.at(0);
  std::fprintf(stderr, "%g s, %g pauses up to %g ms; %s", row.median, column(row.extras, "pauses"),
               column(row.extras, "max_pause_ms"), row.skipped.c_str());
  std::exit(0);
}

TEST(Peers, CountOnlyThePausesOfTheProgram) {
  const char* answer = R"(printf 'Total: 9000000\nbegin\n[safepoint] Total: 2000000 ns\nTotal: 1000000\n)"
                       R"(end 1500000000 -7\nTotal: 9000000\nidle\n')";
  EXPECT_EXIT(print_row_of_fake_jdk("25.0.1", answer), testing::ExitedWithCode(0), "^1.5 s, 2 pauses up to 2 ms; $");
}

TEST(Peers, OfAnotherVersionAreSkippedWithTheCommandThatInstallsThem) {
  EXPECT_EXIT(print_row_of_fake_jdk("17.0.25", "true"), testing::ExitedWithCode(0), "JDK 25 was not found.*openjdk=25");
}

TEST(Peers, ThatDieAreSkippedWithTheirLastWords) {
  EXPECT_EXIT(print_row_of_fake_jdk("25", "echo out of memory >&2; exit 1"), testing::ExitedWithCode(0),
              "stopped during trees: out of memory");
}

TEST(ProgramRuns, GiveTheirPausesByNearestRank) {
  ProgramRun run{.seconds = 1, .checksum = 5, .peak_bytes = 3 << 20};
  EXPECT_EQ(column(sample_of(run, 5).extras, "max_pause_ms"), 0);
  for (int pause = 200; pause > 0; --pause) run.pause_seconds.push_back(pause);
  EXPECT_EQ(column(sample_of(run, 5).extras, "median_pause_ms"), 100'000);
  EXPECT_EQ(column(sample_of(run, 5).extras, "paused_ms"), 20'100'000);
  EXPECT_EQ(column(sample_of(run, 5).extras, "p99_pause_ms"), 198'000);
  EXPECT_EQ(column(sample_of(run, 5).extras, "max_pause_ms"), 200'000);
  EXPECT_EQ(column(sample_of(run, 5).extras, "peak_mib"), 3);
  EXPECT_THROW(sample_of(run, 6), WrongResult);
}

}  // namespace
}  // namespace cardswap::bench
