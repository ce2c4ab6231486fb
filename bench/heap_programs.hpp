// The programs of `bench heap`, line for line those of peers/Programs.java.
#pragma once

#include <future>

#include <cardswap/bench/heap_splay.hpp>
#include <cardswap/bench/store_patterns.hpp>

namespace cardswap::bench::programs {

template <Barrier B>
std::uint64_t trees(Mutator<B>& m, Size size) {
  std::uint64_t sum = count(tree(m, size.depth(20)));
  const Root kept(m, tree(m, size.depth(19)));
  for (int depth = 4; depth <= 16; depth += 4)
    for (std::uint64_t i = size.of(1U << (23 - depth)); i > 0; --i) sum += count(tree(m, depth));
  return sum + count(kept);
}

template <Barrier B>
std::uint64_t trees_on_two_threads(heap::Heap<B>& heap, Mutator<B>& m, Size size) {
  auto other = std::async(std::launch::async, [&] {
    Mutator<B> second(heap);
    return trees(second, size);
  });
  const std::uint64_t own = trees(m, size);
  return own + m.blocking([&] { return other.get(); });
}

template <Barrier B>
std::uint64_t shuffle(Mutator<B>& m, Size size) {
  constexpr std::size_t mask = (1 << 16) - 1;
  const Root a(m, old_nodes(m, mask + 1));
  Random random;
  repeat(
      m, a, size.of(200'000'000), [&](Nodes * nodes) __attribute__((always_inline)) {
        const std::uint64_t x = random.next();
        Ref<Node>&first = nodes->at(x & mask), &second = nodes->at(x >> 32 & mask);
        Node* const moved = first;
        first.set(m, second);
        second.set(m, moved);
      });
  return fold_keys(a);
}

template <Barrier B>
std::uint64_t cache(Mutator<B>& m, Size size) {
  const std::size_t mask = size.of(1 << 21) - 1;
  const Root a(m, m.template make_array<Ref<Node>>(mask + 1));
  fill(m, a, 0);
  Random random;
  for (std::uint64_t i = 0, steps = size.of(30'000'000); i < steps; ++i) {
    Node* const node = leaf(m, i);
    a->at(random.next() & mask).set(m, node);
  }
  return fold_keys(a);
}

template <Barrier B>
std::uint64_t rewire(Mutator<B>& m, Size size) {
  const std::size_t mask = size.of(1 << 21) - 1;
  const Root a(m, old_nodes(m, mask + 1));
  Random random;
  repeat(
      m, a, size.of(30'000'000), [&](Nodes * nodes) __attribute__((always_inline)) {
        const std::uint64_t x = random.next();
        nodes->at(x & mask)->l.set(m, nodes->at(x >> 32 & mask));
      });
  return fold_links(a);
}

template <Barrier B>
std::uint64_t rewire_garbage(Mutator<B>& m, Size size) {
  const std::size_t mask = size.of(1 << 21) - 1;
  const Root a(m, old_nodes(m, mask + 1));
  const Root recent(m, m.template make_array<Ref<Node>>(64));
  Random random;
  for (std::uint64_t n = 0, steps = size.of(5'000'000); n < steps; ++n) {
    const std::uint64_t x = random.next();
    a->at(x & mask)->l.set(m, a->at(x >> 32 & mask));
    Node* const garbage = tree(m, 3);
    recent->at(n & 63).set(m, garbage);
  }
  std::uint64_t h = fold_links(a);
  for (const Ref<Node>& garbage : *recent.get()) h += count(garbage);
  return h;
}

template <Barrier B>
std::uint64_t splay(Mutator<B>& m, Size size) {
  SplayTree<B> entries(m);
  Random random;
  const auto key = [&] { return static_cast<std::int64_t>(random.next()); };
  for (std::uint64_t n = size.of(8'000); n > 0; --n) entries.insert(key(), tree(m, 5));
  std::uint64_t h = 0;
  for (std::uint64_t n = size.of(400'000); n > 0; --n) {
    entries.insert(key(), tree(m, 5));
    h = h * 31 + static_cast<std::uint64_t>(entries.remove_near(key())->key);
  }
  while (!entries.empty()) h = h * 31 + count(entries.remove_near(INT64_MIN)->payload);
  return h;
}

template <Barrier B>
inline void populate(Mutator<B>& m, Node* parent, int depth) {
  if (depth == 0) return;
  const Root node(m, parent);
  Node* child = leaf(m);
  node->l.set(m, child);
  child = leaf(m);
  node->r.set(m, child);
  populate(m, node->l.get(), depth - 1);
  populate(m, node->r.get(), depth - 1);
}

template <Barrier B>
Node* top_down(Mutator<B>& m, int depth) {
  const Root root(m, leaf(m));
  populate(m, root.get(), depth);
  return root;
}

template <Barrier B>
std::uint64_t gcbench(Mutator<B>& m, Size size) {
  std::uint64_t sum = count(tree(m, size.depth(18)));
  const Root kept(m, top_down(m, size.depth(16)));
  const Root numbers(m, m.template make_array<double>(500'000));
  for (std::size_t i = 0; i < numbers->size(); ++i) numbers->at(i) = static_cast<double>(i) * 0.5;
  for (int depth = 4; depth <= 16; depth += 2) {
    const std::uint64_t times = size.of(8 * ((2 << 18) - 1) / ((2 << depth) - 1));
    for (std::uint64_t i = 0; i < times; ++i) sum += count(top_down(m, depth));
    for (std::uint64_t i = 0; i < times; ++i) sum += count(tree(m, depth));
  }
  for (const double number : numbers->span()) sum += static_cast<std::uint64_t>(static_cast<std::int64_t>(number));
  return sum + count(kept);
}

template <Barrier B>
std::uint64_t compute(Mutator<B>& m, Size size) {
  constexpr std::size_t mask = (1 << 10) - 1;
  const Root a(m, old_nodes(m, mask + 1));
  Random random;
  for (std::uint64_t round = 0; round < size.of(3'000); ++round) {
    repeat(
        m, a, 1 << 16, [&](Nodes * nodes) __attribute__((always_inline)) {
          const std::uint64_t x = random.next();
          nodes->at(x & mask)->k += x >> 32;
        });
    Node* const node = leaf(m, a->at(round & mask)->k ^ round);
    a->at(round & mask).set(m, node);
  }
  return fold_keys(a);
}

}  // namespace cardswap::bench::programs
