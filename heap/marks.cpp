#include <cardswap/heap/marks.hpp>

namespace cardswap::heap {
namespace {

// Its stack holds objects, and pages of large arrays, so that workers can share those.
class Marker {
 public:
  Marker(const Marks& marks, const Spaces& spaces, Crew& crew, WorkStack stack, bool leader)
      : marks_(marks),
        slots_(spaces.slots()),
        window_(spaces.window()),
        crew_(crew),
        stack_(stack),
        shift_(crew, leader) {}

  void add_root(Address object) {
    push(compress(object), stack_.top);
    if (stack_.size() >= 1024) drain_stack();
  }

  void run() {
    do drain_stack();
    while (crew_.refill(stack_));
    for (const Unpublished& card : unpublished_) publish(card);
  }

 private:
  static constexpr Address page_tag = 1;

  // Workers collect a card's marks and set them with one atomic instruction. Meanwhile another worker may trace the
  // same object, which does no harm: both only read it, and record the same facts.
  struct Unpublished {
    CardMarks* card = nullptr;
    std::uint64_t live_words = 0;
  };
  static void publish(const Unpublished& marks) {
    if (marks.card != nullptr) StdAtomics::fetch_or(marks.card->live_words, marks.live_words);
  }

  // False if they were set already.
  [[gnu::always_inline]] bool set(CardMarks& card, std::uint64_t words) {
    if (shift_.alone()) {
      card.live_words |= words;
      return true;
    }
    Unpublished& own = unpublished_[address_of(&card) / sizeof card % unpublished_.size()];
    if (own.card != &card) publish(std::exchange(own, {&card, 0}));
    return (std::exchange(own.live_words, own.live_words | words) & words) == 0;
  }

  [[gnu::always_inline]] void push(Slot reference, Address*& top) const {
    *top = expand(window_, reference);
    top += reference != 0;
  }

  void drain_stack() {
    drain(
        stack_, shift_,
        [&](Address item) {
          prefetch_object(item);
          prefetch(address_of(&marks_[item]));
        },
        [](Address) {},
        [&](Address item, Address * &top) __attribute__((always_inline)) {
          if ((item & page_tag) != 0) [[unlikely]]
            top = scan_page(item - page_tag, top);
          else if (!marks_.is_live(item))
            visit(item, top);
        });
  }

  [[gnu::always_inline]] void visit(Address object, Address*& top) {
    const Header header = Header::of(object);
    const Address begin = object - word_bytes;
    const std::size_t size = header.size();
    CardMarks& card = marks_[begin];
    if (!set(card, words_in_card(begin, size))) return;
    if (const std::size_t reach = begin % card_bytes + size; reach > card_bytes)
      StdAtomics::store(card.overhang, reach - card_bytes);

    if (size < large_object_bytes) [[likely]]
      header.for_each_slot(object, [&](const Slot* slot) { push(*slot, top); });
    else if (header.has_runs())
      for (Address page = begin; page < begin + size; page += Spaces::page_bytes) *top++ = page + page_tag;
  }

  Address* scan_page(Address page, Address* top) const {
    slots_.scan({page, page + Spaces::page_bytes}, [&](const Slot* slot) {
      push(*slot, top);
      return true;
    });
    return top;
  }

  const Marks& marks_;
  const SlotMap& slots_;
  const Address window_;
  Crew& crew_;
  WorkStack stack_;
  Shift shift_;
  std::array<Unpublished, 64> unpublished_{};
};

}  // namespace

unsigned Marks::mark(const Spaces& spaces, RootSet& roots, Crew& crew) const {
  return crew.run([&](WorkStack stack, bool leader) {
    Marker marker(*this, spaces, crew, stack, leader);
    if (leader) roots.for_each([&](const Address* root) { marker.add_root(*root); });
    marker.run();
  });
}

}  // namespace cardswap::heap
