// Does the time follow the size? Each case runs on a heap of 100 MiB, and with ten times the live data and work on one
// of 1000 MiB. The larger misses the processor's caches more; scale-memory shows what that alone costs.
#include <cardswap/bench/heap_nodes.hpp>
#include <cardswap/bench/heap_suite.hpp>
#include <cardswap/bench/store_patterns.hpp>

namespace cardswap::bench {
namespace {

using namespace programs;

struct Scale {
  std::size_t heap_bytes, nodes;  // A seventh of the heap is live.
  [[nodiscard]] std::size_t steps() const { return 16 * nodes; }
};

Scale scale_of(std::size_t times, bool quick) { return {times * 100 * MiB, times * (quick ? 1 << 10 : 1 << 19)}; }

std::size_t index_below(Random& random, std::size_t limit) { return (random.next() >> 32) * limit >> 32; }

// Trees of 1,023 nodes, replaced in turn. Memory is walked in order.
void replace_trees(Mutator<>& m, Scale scale) {
  const Root forest(m, m.make_array<Ref<Node>>(scale.nodes >> 10));
  for (std::size_t n = 0; n < scale.steps() >> 10; ++n) {
    Node* const fresh = tree(m, 9);
    forest->at(n % forest->size()).set(m, fresh);
  }
  for (const Ref<Node>& kept : *forest.get()) require_result(count(kept) == 1023, "a tree has lost nodes");
}

// As `cache`. Memory is walked at random.
void replace_nodes(Mutator<>& m, Scale scale) {
  const Root nodes(m, m.make_array<Ref<Node>>(scale.nodes));
  fill(m, nodes, 1);
  Random random;
  for (std::size_t n = 0; n < scale.steps(); ++n) {
    const std::size_t index = index_below(random, scale.nodes);
    Node* const node = leaf(m, index);
    nodes->at(index).set(m, node);
  }
  for (std::size_t i = 0; i < scale.nodes; ++i) require_result(nodes->at(i)->k == i, "a slot has the wrong node");
}

void collect_fully(Mutator<>& m, Scale scale) {
  const Root forest(m, m.make_array<Ref<Node>>(scale.nodes >> 10));
  for (std::size_t n = 0; n < forest->size(); ++n) {
    Node* const fresh = tree(m, 9);
    forest->at(n).set(m, fresh);
  }
  for (int i = 0; i < 8; ++i) m.collect();
  for (const Ref<Node>& kept : *forest.get()) require_result(count(kept) == 1023, "a tree has lost nodes");
}

// The stores of replace_nodes(), in plain arrays: no barrier and no collection.
void touch_memory(Mutator<>& m, Scale scale) {
  using PlainNode = std::array<std::size_t, 3>;
  const Root table(m, m.make_array<heap::Slot>(scale.nodes));
  const Root ring(m, m.make_array<PlainNode>(2 * scale.nodes));
  Random random;
  for (std::size_t n = 0; n < scale.steps();) {
    for (PlainNode& node : ring->span()) {
      node = {n++, 0, index_below(random, scale.nodes)};
      table->at(node[2]) = heap::compress(address_of(&node));
    }
  }
  const PlainNode& last = ring->span().back();
  require_result(table->at(last[2]) == heap::compress(address_of(&last)), "the last store is missing");
}

struct Case {
  const char* name;
  void (*program)(Mutator<>&, Scale);
  Duration pause_goal = heap::Options{}.pause_goal;
};
const std::array<Case, 5> cases{{{"scale-trees", replace_trees},
                                 {"scale-full", collect_fully},
                                 {"scale-cache", replace_nodes},
                                 {"scale-cache-no-goal", replace_nodes, std::chrono::hours(1)},
                                 {"scale-memory", touch_memory}}};

Trial trial_of(const Case& scaled, Scale scale) {
  const auto heap =
      std::make_shared<heap::Heap<>>(heap::Options{.max_bytes = scale.heap_bytes, .pause_goal = scaled.pause_goal});
  Trial trial = [=] {
    Mutator<> m(*heap);
    m.collect();
    const heap::Statistics before = heap->statistics();
    const double seconds = seconds_of([&] { scaled.program(m, scale); });
    const heap::Statistics after = heap->statistics();
    return Sample{
        seconds,
        {{"pauses", static_cast<double>(after.collections[0] - before.collections[0])},
         {"paused_ms", std::chrono::duration<double, std::milli>(after.total_pause - before.total_pause).count()}}};
  };
  trial();
  return trial;
}

}  // namespace

void add_heap_scaling(Suite& suite) {
  for (const Case& scaled : cases) {
    for (const std::size_t times : {1, 10}) {
      const auto prepare = [=](const Settings& settings) { return trial_of(scaled, scale_of(times, settings.quick)); };
      suite.benchmarks.push_back(
          {.case_name = scaled.name, .subject = std::to_string(times) + "x", .unit = "s", .prepare = prepare});
    }
  }
}

std::vector<Summary> heap_scaling_summaries(const Results& results) {
  std::vector<Summary> summaries;
  for (const Case& scaled : cases)
    if (const auto ratio = results.ratio("10x", "1x", {scaled.name}))
      summaries.push_back({"time at ten times the size", scaled.name, *ratio, "x"});
  return summaries;
}

}  // namespace cardswap::bench
