// A peer is one process for each case, so that its JIT stays warm between repeats. For each program name on its
// standard input it prints "begin", "end NANOSECONDS CHECKSUM" and, once it has collected its garbage, "idle". Between
// "begin" and "end", a line with "Total: NANOSECONDS" is a pause; that is how HotSpot logs a safepoint.
#include <algorithm>
#include <fstream>
#include <numeric>
#include <sstream>

#include <cardswap/bench/peers.hpp>
#include <cardswap/bench/shell.hpp>

namespace cardswap::bench {
namespace {

struct Source {
  const char *name, *text;
};

const std::vector<Source> sources = {
#include <peers.sources>
};

struct Toolchain {
  std::string name, install;
  std::string set_up;   // Shell commands that precede each of the others.
  std::string present;  // Succeeds with the right version only.
  std::string build;
};

const Toolchain jdk{
    .name = "JDK 25",
    .install = "micromamba create -p DIR -c conda-forge openjdk=25, then set JAVA_HOME=DIR/lib/jvm",
    .set_up = R"(PATH=${JAVA_HOME:+$JAVA_HOME/bin:}$PATH; unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS)",
    .present = R"(java --version | grep -Eq '^[a-z]+ 25\b' && javac --version | grep -Eq '^javac 25\b')",
    .build = "javac *.java"};

const Toolchain dotnet{
    .name = "The .NET 10 SDK",
    .install = "micromamba create -p DIR -c conda-forge dotnet-sdk=10, then set DOTNET_ROOT=DIR/lib/dotnet",
    .set_up = R"(PATH=${DOTNET_ROOT:+$DOTNET_ROOT:}$PATH
      export DOTNET_CLI_HOME="$PWD" DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 \
        DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_NOLOGO=1 DOTNET_EnableDiagnostics_IPC=0 \
        DOTNET_EnableDiagnostics_Debugger=0 DOTNET_LTTNG=0 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1)",
    .present = R"(dotnet --list-sdks | grep -q '^10\.')",
    .build = "dotnet build Programs.csproj -c Release -o out --disable-build-servers -v quiet"};

const Toolchain boehm{.name = "Boehm's collector, version 8.2 or later",
                      .install = "apt install libgc-dev",
                      .set_up = "",
                      .present = "pkg-config --atleast-version=8.2 bdw-gc",
                      .build = "c++ -std=c++20 -O2 -pthread boehm.cpp -o boehm $(pkg-config --cflags --libs bdw-gc)"};

// A toolchain's programs, compiled once, or the reason why not.
class Build {
 public:
  explicit Build(const Toolchain& tools) : tools_(&tools) {
    for (const Source& source : sources) directory_.write(source.name, source.text);
    if (!start(tools.present)->finish().succeeded)
      failure_ = tools.name + " was not found; install it with: " + tools.install;
    else if (const Shell::Outcome built = start(tools.build)->finish(); !built.succeeded)
      failure_ = "its programs do not compile: " + built.output.substr(0, built.output.find('\n'));
  }

  [[nodiscard]] std::unique_ptr<Shell> start(const std::string& command) const {
    if (!failure_.empty()) throw Skipped(failure_);
    return std::make_unique<Shell>(tools_->set_up + '\n' + command, directory_.path());
  }

 private:
  const Toolchain* tools_;
  Scratch directory_;
  std::string failure_;
};

template <const Toolchain& tools>
const Build& build_of() {
  static const Build build(tools);
  return build;
}

struct Peer {
  std::string subject;
  const Build& (*build)();
  std::string command;
};

std::vector<Peer> peers() {
  const std::string bytes = std::to_string(program_heap_bytes);
  const std::string java = "exec java -cp . -Xlog:safepoint -Xms" + bytes + " -Xmx" + bytes;
  std::ostringstream hexadecimal;
  hexadecimal << std::hex << program_heap_bytes;
  return {{"jdk-g1", build_of<jdk>, java + " -XX:+UseG1GC Main"},
          {"jdk-parallel", build_of<jdk>, java + " -XX:+UseParallelGC Main"},
          {"jdk-zgc", build_of<jdk>, java + " -XX:+UseZGC Main"},
          {"dotnet", build_of<dotnet>, "DOTNET_GCHeapHardLimit=" + hexadecimal.str() + " exec dotnet out/Programs.dll"},
          {"boehm", build_of<boehm>, "exec ./boehm " + bytes}};
}

ProgramRun run_once(Shell& peer, const std::string& program) {
  constexpr std::string_view pause_mark = "Total: ";
  ProgramRun run;
  std::vector<double> pauses;
  std::string complaint;
  peer.send_line(program);
  while (const auto line = peer.read_line()) {
    if (*line == "begin") {
      pauses.clear();
    } else if (const std::size_t mark = line->find(pause_mark); mark != std::string::npos) {
      pauses.push_back(std::stod(line->substr(mark + pause_mark.size())) / 1e9);
    } else if (line->starts_with("end ")) {
      std::istringstream(line->substr(4)) >> run.seconds >> run.checksum;
      run.seconds /= 1e9;
      run.pause_seconds = pauses;
    } else if (*line == "idle") {
      run.peak_bytes = peak_resident_bytes(peer.process());
      return run;
    } else if (complaint.empty()) {
      complaint = *line;
    }
  }
  throw Skipped("it stopped during " + program + (complaint.empty() ? "" : ": " + complaint));
}

}  // namespace

Sample sample_of(ProgramRun run, std::int64_t expected_checksum) {
  if (run.checksum != expected_checksum)
    throw WrongResult("the checksum is " + std::to_string(run.checksum) + ", not " + std::to_string(expected_checksum));
  std::vector<double>& pauses = run.pause_seconds;
  std::sort(pauses.begin(), pauses.end());
  const auto percentile_ms = [&](std::size_t percent) {  // By nearest rank.
    return pauses.empty() ? 0 : 1e3 * pauses[(pauses.size() * percent + 99) / 100 - 1];
  };
  return {run.seconds,
          {{"pauses", static_cast<double>(pauses.size())},
           {"paused_ms", 1e3 * std::reduce(pauses.begin(), pauses.end())},
           {"median_pause_ms", percentile_ms(50)},
           {"p99_pause_ms", percentile_ms(99)},
           {"max_pause_ms", percentile_ms(100)},
           {"peak_mib", static_cast<double>(run.peak_bytes >> 20)},
           {"checksum", std::to_string(run.checksum)}}};
}

std::size_t peak_resident_bytes(int process) {
  std::ifstream status("/proc/" + (process == 0 ? "self" : std::to_string(process)) + "/status");
  for (std::string line; std::getline(status, line);)
    if (line.starts_with("VmHWM:")) return std::stoul(line.substr(6)) << 10;
  return 0;
}

void add_peers(Suite& suite, const std::string& program, std::int64_t expected_checksum) {
  for (const Peer& peer : peers()) {
    const auto prepare = [=](const Settings& settings) -> Trial {
      if (settings.quick) throw Skipped("peers run the programs at full size only; leave out --quick");
      const std::shared_ptr<Shell> process = peer.build().start(peer.command);
      run_once(*process, program);
      return [=] { return sample_of(run_once(*process, program), expected_checksum); };
    };
    suite.benchmarks.push_back({program, peer.subject, "s", prepare, true});
  }
}

}  // namespace cardswap::bench
