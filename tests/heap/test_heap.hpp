// A heap with the verifier on and a log of its collections, and lists to put in it.
#pragma once

#include <vector>

#include <cardswap/heap/heap.hpp>

namespace cardswap::heap {

struct Link {
  Ref<Link> next;
  std::size_t number;
  using References = Fields<&Link::next>;
};
using Links = Array<Ref<Link>>;

struct TestHeap {
  explicit TestHeap(Options options = {.max_bytes = 64 * MiB}) : heap(logged(std::move(options))) {}
  Options logged(Options options) {
    options.verify = true;
    options.on_collection = [this](const Collection& collection) { log.push_back(collection); };
    return options;
  }
  void prepend(Root<Link>& list, std::size_t count) {
    for (; count > 0; --count) list = m.make<Link>(list, list == nullptr ? 0 : list->number + 1);
  }

  std::vector<Collection> log;
  Heap<> heap;
  Mutator<> m{heap};
};

// The length of a list whose numbers count down to 0.
inline std::size_t checked_length(const Link* list) {
  const std::size_t length = list->number + 1;
  for (std::size_t number = length; number-- > 0; list = list->next)
    if (list == nullptr || list->number != number) return 0;
  return list == nullptr ? length : 0;
}

}  // namespace cardswap::heap
