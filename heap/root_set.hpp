// The references that threads hold outside the heap.
#pragma once

#include <list>

#include <cardswap/heap/arena.hpp>

namespace cardswap::heap {

// A link in a thread's chain of roots, which runs through its call stack.
struct RootLink {
  Address object;
  RootLink* older;
};

// What a pause must reach in each mutator.
struct ThreadState {
  // Where it allocates. As pointers, which no store to an object's fields can alias, they stay in registers longer.
  struct Buffer {
    std::byte *begin = nullptr, *next = nullptr, *end = nullptr;
  } buffer;
  RootLink* newest_root = nullptr;

  [[gnu::always_inline]] void unlink(const RootLink& root) {
    if (newest_root == &root) [[likely]]
      newest_root = root.older;
    else
      unlink_older(root);
  }
  [[gnu::cold]] void unlink_older(const RootLink& root) const;
};

struct RootSet {
  void for_each(auto visit) {
    for (const ThreadState* thread : threads)
      for (RootLink* root = thread->newest_root; root != nullptr; root = root->older) visit(&root->object);
    for (Address& global : globals) visit(&global);
  }

  std::list<ThreadState*> threads;
  std::list<Address> globals;
};

}  // namespace cardswap::heap
