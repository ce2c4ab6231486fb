// Objects of every shape, and their roots, come through collections unchanged.
#include <numeric>
#include <optional>

#include <gtest/gtest.h>

#include <cardswap/tests/heap/test_heap.hpp>

namespace cardswap::heap {
namespace {

TEST(Structures, ADeepCycleSurvivesEachKindOfCollection) {
  TestHeap w({.max_bytes = 256 * MiB, .young_bytes = 64 * MiB, .workers = 2});
  const Root last(w.m, w.m.make<Link>());
  Root list(w.m, last.get());
  w.prepend(list, 999'999);
  last->next.set(w.m, list);
  for (const int generation : {0, 1, 2}) w.m.collect(generation);
  EXPECT_EQ(last->next, list.get());
  last->next.set(w.m, nullptr);
  EXPECT_EQ(checked_length(list), 1'000'000U);
}

TEST(Structures, WorkersThatMeetAnObjectTogetherCopyItOnce) {
  TestHeap w({.max_bytes = 128 * MiB, .young_bytes = 32 * MiB, .workers = 4});
  // Each region of the array lists the same objects, and a worker that follows catches up with one that copies.
  constexpr std::size_t distinct = region_bytes / slot_bytes, slots = 4 * distinct;
  const Root array(w.m, w.m.make_array<Ref<Link>>(slots));
  for (int round = 0; round < 3; ++round) {
    for (std::size_t i = 0; i < distinct; ++i) {
      Link* const link = w.m.make<Link>(nullptr, i);
      for (std::size_t slot = i; slot < slots; slot += distinct) array->at(slot).set(w.m, link);
    }
    for (const int generation : {round, 1}) w.m.collect(generation);
    for (std::size_t slot = 0; slot < slots; ++slot)
      if (array->at(slot) != array->at(slot % distinct) || array->at(slot)->number != slot % distinct) FAIL() << slot;
  }
}

struct Tagged {
  char tag;
  using References = Fields<>;
};
template <std::size_t gap_bytes>
struct Wide : Tagged {
  Ref<void> anything;
  char gap[gap_bytes];
  Ref<Tagged> parts[3];
  using References = Fields<&Wide::anything, &Wide::parts>;
};

template <class Wide>
void check_a_chain_of() {
  TestHeap w;
  Root<Wide> chain(w.m);
  for (char tag = 0; tag < 100; ++tag) {
    auto* const empty = w.m.make_array<int>(0);
    Wide* const wide = w.m.make<Wide>(Tagged{tag}, empty);
    wide->parts[2].set(w.m, chain);
    chain = wide;
  }
  for (const int generation : {0, 1, 2}) w.m.collect(generation);
  char tag = 100;
  for (Wide* wide = chain; wide != nullptr; wide = static_cast<Wide*>(wide->parts[2].get())) {
    EXPECT_EQ(wide->tag, --tag);
    EXPECT_EQ(static_cast<Array<int>*>(wide->anything.get())->size(), 0U);
  }
  EXPECT_EQ(tag, 0);

  // Now that they are old, only the cards and the slot map lead from them to a young object.
  for (Wide* wide = chain; wide != nullptr; wide = static_cast<Wide*>(wide->parts[2].get())) {
    const Root holder(w.m, wide);
    auto* const young = w.m.make<Tagged>(wide->tag);
    holder->parts[0].set(w.m, young);
    wide = holder;
  }
  w.m.collect(0);
  for (Wide* wide = chain; wide != nullptr; wide = static_cast<Wide*>(wide->parts[2].get()))
    EXPECT_EQ(wide->parts[0]->tag, wide->tag);
}

TEST(Structures, RecordsWithBasesGapsAndArraysOfReferences) {
  // The last reference in the header's last bit, one slot further, and pages away.
  ASSERT_TRUE(header_of<Wide<140>>().has_mask());
  ASSERT_FALSE(header_of<Wide<144>>().has_mask());
  check_a_chain_of<Wide<140>>();
  check_a_chain_of<Wide<144>>();
  check_a_chain_of<Wide<80'000>>();
}

TEST(Structures, ObjectsOfEverySmallSizeKeepTheirBytes) {
  TestHeap w;
  constexpr std::size_t sizes = 100;
  const Root all(w.m, w.m.make_array<Ref<Array<char>>>(sizes));
  const auto text_of = [](std::size_t size) {
    std::string text(size, 0);
    std::iota(text.begin(), text.end(), 1);
    return text;
  };
  for (std::size_t size = 0; size < sizes; ++size) {
    auto* const array = w.m.make_array<char>(size);
    std::ranges::copy(text_of(size), array->begin());
    all->at(size).set(w.m, array);
  }
  w.m.collect(0);
  // A gap, so that those behind it slide.
  all->at(0).set(w.m, nullptr);
  w.m.collect();
  for (std::size_t size = 1; size < sizes; ++size)
    EXPECT_EQ(std::string(all->at(size)->begin(), all->at(size)->end()), text_of(size));
}

TEST(Structures, CopiesIntoNewAndOldArraysKeepTheirObjects) {
  TestHeap w;
  const Root old(w.m, w.m.make_array<Ref<Link>>(3));
  w.m.collect();
  {
    const Root fresh(w.m, w.m.make_array<Ref<Link>>(3));
    for (std::size_t i = 0; i < 2; ++i) {
      Link* const link = w.m.make<Link>(nullptr, i + 5);
      fresh->at(i).set(w.m, link);
    }
    w.m.copy(fresh->span().first(2), fresh->span().last(2));
    w.m.copy(fresh->span(), old->span());
  }
  w.m.collect(0);
  EXPECT_EQ((std::array{old->at(0)->number, old->at(1)->number, old->at(2)->number}),
            (std::array<std::size_t, 3>{5, 5, 6}));
}

TEST(Roots, ArgumentsOfMakeSurviveItsCollection) {
  TestHeap w({.max_bytes = 8 * MiB, .torture = true});
  Link* list = w.m.make<Link>(nullptr, 7U);
  for (int i = 0; i < 20; ++i) list = w.m.make<Link>(list, list->number);
  for (int i = 0; i < 20; ++i) list = w.m.make<Link>(list->next, list->next->number);
  int length = 0;
  for (; list != nullptr; list = list->next) length += list->number == 7;
  EXPECT_EQ(length, 21);
  EXPECT_EQ(w.log.size(), 41U);
}

struct Constructed {
  explicit Constructed(Initial<Link> first) : link(first) {}
  Ref<Link> link;
  using References = Fields<&Constructed::link>;
};

TEST(Roots, AConstructorGetsItsReferencesAsTheyAreAfterTheCollection) {
  TestHeap w({.max_bytes = 8 * MiB, .torture = true});
  Link* const link = w.m.make<Link>(nullptr, 5U);
  EXPECT_EQ(w.m.make<Constructed>(link)->link->number, 5U);
}

TEST(Roots, MayEndInAnyOrder) {
  TestHeap w;
  std::array<std::optional<Root<Link>>, 3> roots;
  for (std::size_t i = 0; i < roots.size(); ++i) roots[i].emplace(w.m, w.m.make<Link>(nullptr, i));
  roots[1].reset();
  w.m.collect();
  EXPECT_EQ((*roots[0])->number, 0U);
  roots[0].reset();
  w.m.collect();
  EXPECT_EQ((*roots[2])->number, 2U);
}

}  // namespace
}  // namespace cardswap::heap
