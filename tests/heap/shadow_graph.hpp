// Random programs that build the same graph in a heap and outside it, and compare the two after every collection.
#pragma once

#include <deque>
#include <random>
#include <unordered_map>

#include <gtest/gtest.h>

#include <cardswap/heap/heap.hpp>

namespace cardswap::heap::testing {

struct Shadow {
  unsigned owner;  // Only this thread stores into the vertex, but any may refer to it.
  std::uint8_t fill;
  std::size_t bytes;
  std::vector<Shadow*> edges;
  int generation = 0;
  const void* place = nullptr;  // After the last collection.
};

struct Vertex {
  static constexpr std::size_t own_edges = 2;

  Ref<Vertex> first;
  Ref<Array<Ref<Vertex>>> more;
  Shadow* shadow;
  Ref<Array<std::uint8_t>> data;
  Ref<Vertex> second;
  using References = Fields<&Vertex::first, &Vertex::more, &Vertex::data, &Vertex::second>;

  Ref<Vertex>& edge(std::size_t index) {
    return index == 0 ? first : index == 1 ? second : more->at(index - own_edges);
  }
};

// In one call, since a sanitizer checks a range far faster than its bytes one by one.
inline bool all_are(std::span<const std::uint8_t> bytes, std::uint8_t value) {
  return bytes.empty() || (bytes[0] == value && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0);
}

struct Plan {
  unsigned seed = 1, threads = 1, steps = 0;
  Options options{};
  unsigned roots = 16;
  unsigned large_one_in = 2000;
  bool asks_for_collections = true;
  bool may_run_out = false;  // Then an object can miss a promotion, and an allocation can fail.
};

template <Barrier B>
class GraphRun {
 public:
  explicit GraphRun(const Plan& plan) : plan_(plan), heap_(watched(plan.options)), shadows_(plan.threads) {
    for (unsigned index = 0; index <= plan.threads * plan.roots; ++index) held_.push_back({Global<Vertex>(heap_)});
    std::vector<std::jthread> threads;
    threads.reserve(plan.threads);
    for (unsigned index = 0; index < plan.threads; ++index)
      threads.emplace_back([this, index] { Player(*this, index).play(); });
  }

  [[nodiscard]] Statistics statistics() const { return heap_.statistics(); }

  std::size_t compared = 0, tenured = 0, for_want_of_room = 0;

 private:
  struct Held {
    Global<Vertex> vertex;
    Shadow* shadow = nullptr;
    void hold(Vertex* other, Shadow* its_shadow) { vertex = other, shadow = its_shadow; }
  };

  class Player {
   public:
    Player(GraphRun& run, unsigned index) : run_(run), index_(index), random_(run.plan_.seed * 64 + index) {}

    void play() {
      // Another thread's objects may be what fills the heap, so a thread gives up after some failures.
      for (unsigned step = 0, failures = 0; step < run_.plan_.steps && failures < 30 && !run_.differed_; ++step) {
        try {
          act();
        } catch (const OutOfMemory&) {
          ASSERT_TRUE(run_.plan_.may_run_out);
          ++failures;
          for (unsigned dropped = 0; dropped < run_.plan_.roots; ++dropped) any_root().hold(nullptr, nullptr);
        }
      }
      m_.collect();
    }

   private:
    std::size_t below(std::size_t limit) { return random_() % limit; }
    Held& any_root() { return run_.held_[1 + index_ * run_.plan_.roots + below(run_.plan_.roots)]; }
    [[nodiscard]] bool mine(const Shadow* shadow) const { return shadow != nullptr && shadow->owner == index_; }

    // A short walk from a root, led by the shadow alone.
    std::pair<Vertex*, Shadow*> any_vertex() {
      const Held& root = any_root();
      Vertex* vertex = root.vertex;
      Shadow* shadow = root.shadow;
      for (std::size_t hops = below(8); hops > 0 && mine(shadow); --hops) {
        const std::size_t edge = below(shadow->edges.size());
        if (shadow->edges[edge] == nullptr) break;
        vertex = vertex->edge(edge);
        shadow = shadow->edges[edge];
      }
      return {vertex, shadow};
    }

    void link(Vertex* target, Shadow* target_shadow) {
      const auto [vertex, shadow] = any_vertex();
      if (!mine(shadow)) return;
      const std::size_t edge = below(shadow->edges.size());
      vertex->edge(edge).set(m_, target);
      shadow->edges[edge] = target_shadow;
    }

    // Sizes on both sides of each limit: none, within a card, a piece of its own, large, several regions.
    std::size_t any_bytes() {
      if (below(run_.plan_.large_one_in) == 0) return below(8) == 0 ? below(5 * MiB / 2) : 84'000 + below(2'000);
      return below(300) == 0 ? below(20'000) : below(16) == 0 ? below(1'200) : below(40);
    }

    void create() {
      const std::size_t edges = any_bytes() / slot_bytes;
      const Root more(m_, m_.template make_array<Ref<Vertex>>(edges));
      auto* const data = m_.template make_array<std::uint8_t>(any_bytes());
      EXPECT_TRUE(all_are(data->span(), 0));
      const auto [first, first_shadow] = any_vertex();
      Shadow& shadow = run_.shadows_[index_].emplace_back(
          Shadow{index_, static_cast<std::uint8_t>(random_()), data->size(), {first_shadow}});
      shadow.edges.resize(Vertex::own_edges + edges);
      std::ranges::fill(data->span(), shadow.fill);
      Vertex* const vertex = m_.template make<Vertex>(first, more, &shadow, data);
      if (below(2) == 0) return link(vertex, &shadow);
      any_root().hold(vertex, &shadow);
    }

    void copy_edges() {
      const auto [from, from_shadow] = any_vertex();
      const auto [to, to_shadow] = any_vertex();
      if (!mine(from_shadow) || !mine(to_shadow)) return;
      const std::size_t length = below(std::min(from->more->size(), to->more->size()) + 1);
      const std::size_t source = below(from->more->size() - length + 1), target = below(to->more->size() - length + 1);
      m_.copy(from->more->span().subspan(source, length), to->more->span().subspan(target, length));
      std::memmove(to_shadow->edges.data() + Vertex::own_edges + target,
                   from_shadow->edges.data() + Vertex::own_edges + source, length * sizeof(void*));
    }

    void act() {
      const std::size_t choice = below(1000);
      if (choice < 450) return create();
      if (choice < 900) return std::apply([&](auto... target) { link(target...); }, any_vertex());
      if (choice < 920) return link(nullptr, nullptr);
      if (choice < 960) return copy_edges();
      if (choice < 980) return m_.poll();
      if (choice < 985) return m_.blocking([] { std::this_thread::yield(); });
      if (choice < 999 || below(4) != 0 || !run_.plan_.asks_for_collections) {
        const std::lock_guard lock(run_.trade_);
        return std::swap(run_.held_[0], any_root());
      }
      m_.collect(static_cast<int>(below(generations)));
    }

    GraphRun& run_;
    unsigned index_;
    std::mt19937 random_;
    Mutator<B> m_{run_.heap_};
  };

  Options watched(Options options) {
    options.verify = true;
    options.on_collection = [this](const Collection& collection) {
      for_want_of_room += collection.cause == Cause::no_room;
      if (const char* difference = compare(collection.generation)) {
        differed_ = true;
        ADD_FAILURE() << "seed " << plan_.seed << ": " << difference << " after " << describe(collection);
      }
    };
    return options;
  }

  const char* compare(int collected) {
    std::unordered_map<const Shadow*, const Vertex*> seen;
    std::vector<std::pair<Vertex*, Shadow*>> pending;
    pending.reserve(held_.size());
    for (const Held& held : held_) pending.emplace_back(held.vertex, held.shadow);
    while (!pending.empty()) {
      const auto [vertex, shadow] = pending.back();
      pending.pop_back();
      if ((vertex == nullptr ? nullptr : vertex->shadow) != shadow) return "a reference leads to the wrong object";
      if (shadow == nullptr) continue;
      const auto [entry, is_new] = seen.emplace(shadow, vertex);
      if (entry->second != vertex) return "an object was duplicated";
      if (!is_new) continue;
      ++compared;
      if (vertex->more->size() + Vertex::own_edges != shadow->edges.size() || vertex->data->size() != shadow->bytes ||
          !all_are(vertex->data->span(), shadow->fill))
        return "an array has changed";
      if (std::exchange(shadow->place, vertex) == vertex && collected == 1 && shadow->generation == 1) ++tenured;
      if (shadow->generation <= collected) shadow->generation = std::min(shadow->generation + 1, oldest);
      if (!plan_.may_run_out && heap_.collector().generation_of(vertex) != shadow->generation)
        return "an object is in the wrong generation";
      Shadow* const* expected = shadow->edges.data();
      pending.emplace_back(vertex->first, *expected++);
      pending.emplace_back(vertex->second, *expected++);
      for (const Ref<Vertex>& edge : *vertex->more.get()) {
        if (edge != nullptr || *expected != nullptr) pending.emplace_back(edge, *expected);
        ++expected;
      }
    }
    return nullptr;
  }

  Plan plan_;
  Heap<B> heap_;
  std::vector<std::deque<Shadow>> shadows_;
  std::vector<Held> held_;  // The first is where threads trade vertices.
  std::mutex trade_;
  bool differed_ = false;
};

}  // namespace cardswap::heap::testing
