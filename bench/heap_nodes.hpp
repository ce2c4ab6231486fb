// What the heap's programs share. peers/Programs.java defines them all.
#pragma once

#include <cardswap/bench/heap_subject.hpp>
#include <cardswap/heap/heap.hpp>

namespace cardswap::bench::programs {

using heap::Array;
using heap::Fields;
using heap::Mutator;
using heap::Ref;
using heap::Root;

struct Node {
  Ref<Node> l, r;
  std::uint64_t k;
  using References = Fields<&Node::l, &Node::r>;
};
using Nodes = Array<Ref<Node>>;

// Java polls in its loops, so these do too. Between polls the array's address stays in a register, as Java's does,
// so `step` must not allocate.
template <Barrier B>
[[gnu::always_inline]] inline void repeat(Mutator<B>& m, const Root<Nodes>& array, std::uint64_t times, auto step) {
  for (std::uint64_t n = 0; n < times; m.poll()) {
    Nodes* const nodes = array;
    for (const std::uint64_t end = std::min(times, n + 1024); n < end; ++n) step(nodes);
  }
}

template <Barrier B>
[[gnu::always_inline]] inline Node* leaf(Mutator<B>& m, std::uint64_t key = 0) {
  return m.template make<Node>(nullptr, nullptr, key);
}

template <Barrier B>
inline Node* tree(Mutator<B>& m, int depth) {
  if (depth == 0) return leaf(m);
  const Root left(m, tree(m, depth - 1));
  Node* const right = tree(m, depth - 1);
  return m.template make<Node>(left, right);
}

inline std::uint64_t count(const Node* tree) { return tree->l == nullptr ? 1 : 1 + count(tree->l) + count(tree->r); }

template <Barrier B>
void fill(Mutator<B>& m, const Root<Nodes>& nodes, std::uint64_t key_step) {
  for (std::size_t i = 0, length = nodes->size(); i < length; ++i) {
    Node* const node = leaf(m, i * key_step);
    nodes->at(i).set(m, node);
  }
}

// Keyed by their index, and then through one full collection.
template <Barrier B>
Nodes* old_nodes(Mutator<B>& m, std::size_t length) {
  const Root nodes(m, m.template make_array<Ref<Node>>(length));
  fill(m, nodes, 1);
  m.collect();
  return nodes;
}

inline std::uint64_t fold_keys(Nodes* nodes) {
  std::uint64_t h = 0;
  for (const Ref<Node>& node : *nodes) h = h * 31 + node->k;
  return h;
}

inline std::uint64_t fold_links(Nodes* nodes) {
  std::uint64_t h = 0;
  for (const Ref<Node>& node : *nodes) h = h * 31 + (node->l == nullptr ? 0 : node->l->k);
  return h;
}

}  // namespace cardswap::bench::programs
