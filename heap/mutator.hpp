// A thread's handle on a heap: allocation, stores and safepoints.
#pragma once

#include <cardswap/heap/layout.hpp>
#include <cardswap/heap/roots.hpp>
#include <cardswap/heap/tracked_cards.hpp>

namespace cardswap::heap {

template <Barrier B>
class Heap;

// One for each thread and heap. While it lives, every collection waits for this thread to allocate, poll or block.
template <Barrier B = Tuned<>>
class Mutator {
 public:
  explicit Mutator(Heap<B>& heap) : running_(heap.collector()), tracked_(heap.cards_.attach()) {
    collector().add_thread(thread_);
  }
  Mutator(const Mutator&) = delete;
  ~Mutator() { collector().remove_thread(thread_); }

  // T{arguments...}. A Ref is initialised from a named pointer, a root, another Ref or nullptr, and those stay good
  // if this call collects. A constructor of T must not use the heap.
  template <Record T, class... Arguments>
  [[nodiscard, gnu::always_inline]] T* make(Arguments&&... arguments) {
    return make_from<T>(by_value<Arguments>(arguments)...);
  }

  template <Element T>
  [[nodiscard]] Array<T>* make_array(std::size_t length) {
    if (length > (std::size_t{1} << 56) / sizeof(T)) throw std::bad_array_new_length();
    const Header header = Header::array(length * sizeof(T), is_ref<T>);
    const std::size_t size = header.size();
    if (size >= large_object_bytes) return reinterpret_cast<Array<T>*>(allocate_large(header));
    void* const object = place(header, allocate(size));
    zero(address_of(object), size - word_bytes);
    return static_cast<Array<T>*>(object);
  }

  // Like memmove, with one barrier for the whole range.
  template <class T>
  void copy(std::span<Ref<T>> from, std::span<Ref<T>> to) {
    if (from.size() != to.size()) throw std::length_error("copy: the two ranges differ in length");
    const auto* const source = reinterpret_cast<const Slot*>(from.data());
    auto* const target = reinterpret_cast<Slot*>(to.data());
    // No refiner reads generation 0 and it needs no barrier; the usual target is an array that was just made.
    if (address_of(target) > address_of(thread_.buffer.begin) && address_of(target) < address_of(thread_.buffer.next))
      return void(std::memmove(target, source, to.size_bytes()));
    if (target < source)
      for (std::size_t i = 0; i < to.size(); ++i) StdAtomics::store(target[i], source[i]);
    else
      for (std::size_t i = to.size(); i-- > 0;) StdAtomics::store(target[i], source[i]);
    tracked_.after_range(target, target + to.size());
  }

  // Lets a collection or a table swap go ahead. Allocation polls; a long loop that allocates nothing should too.
  void poll() {
    if (collector().world().stop_requested()) [[unlikely]]
      collector().world().park();
    tracked_.poll();
  }

  // Runs `wait`, which must not touch the heap or its roots, while collections go ahead without this thread.
  decltype(auto) blocking(std::invocable auto wait) {
    const Away away(*this);
    return wait();
  }

  // Collects this generation and the younger ones. Survivors move up by one.
  void collect(int generation = oldest) { collector().collect(generation); }
  [[nodiscard]] int generation_of(const void* object) const { return collector().generation_of(object); }

  // For Ref, Root and Global.
  [[gnu::always_inline]] void store(Slot& slot, Slot reference) {
    StdAtomics::store(slot, reference);
    tracked_.after_store(&slot, reference);
  }
  ThreadState& thread_state() { return thread_; }
  [[nodiscard]] Collector& collector() const { return running_.collector; }

 private:
  static constexpr std::size_t buffer_bytes = 64 * KiB, lookahead_bytes = 16 * cache_line_bytes;

  struct Running {
    explicit Running(Collector& heap_collector) : collector(heap_collector) { collector.world().enter(); }
    ~Running() { collector.world().leave(); }
    Collector& collector;
  };

  struct Away {
    explicit Away(Mutator& blocked) : mutator(blocked) {
      mutator.tracked_.block();
      mutator.collector().world().leave();
    }
    ~Away() {
      mutator.collector().world().enter();
      mutator.tracked_.resume();
    }
    Mutator& mutator;
  };

  // Arguments are copied before any collection, since they may lie in the heap themselves.
  template <class Argument>
  [[gnu::always_inline]] static auto by_value(std::remove_reference_t<Argument>& argument) {
    using Plain = std::remove_cvref_t<Argument>;
    using Target = std::remove_pointer_t<Plain>;
    if constexpr (requires { argument.get(); } && std::is_convertible_v<Argument&, const void*>) {
      return Initial<std::remove_pointer_t<decltype(argument.get())>>{argument.get()};
    } else if constexpr (std::is_pointer_v<Plain> && (Record<Target> || is_array<Target>)) {
      refuse_unnamed_pointer<Argument>();
      return Initial<Target>{argument};
    } else {
      return argument;
    }
  }

  // Holds an argument of make() across a collection.
  template <class Value>
  struct Held {
    Held(Mutator&, Value argument) : value(argument) {}
    [[nodiscard]] Value get() const { return value; }
    Value value;
  };
  template <class T>
  struct Held<Initial<T>> {
    Held(Mutator& mutator, Initial<T> argument) : root(mutator, argument.object) {}
    [[nodiscard]] Initial<T> get() const { return {root.get()}; }
    Root<T> root;
  };

  template <class T, class... Values>
  [[gnu::always_inline]] T* make_from(Values... values) {
    if (!has_room(size_of<T>)) [[unlikely]]
      return make_slowly<T>(values...);
    return construct<T>(bump(size_of<T>), values...);
  }

  template <class T, class... Values>
  [[gnu::noinline]] T* make_slowly(Values... values) {
    return [this](const Held<Values>&... held) {
      const Address begin = allocate_slowly(size_of<T>);
      return construct<T>(begin, held.get()...);
    }(Held<Values>(*this, values)...);
  }

  // Every field is written here, so no buffer needs zeroing; and a young object's first values need no barrier.
  template <class T, class... Values>
  [[gnu::always_inline]] static T* construct(Address begin, Values... values) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wmissing-braces"
    return new (place(header_of<T>(), begin)) T{values...};
#pragma GCC diagnostic pop
  }

  [[gnu::always_inline]] static void* place(Header header, Address begin) {
    word_at(begin) = header.bits;
    return reinterpret_cast<void*>(begin + word_bytes);
  }
  [[nodiscard, gnu::always_inline]] bool has_room(std::size_t size) const {
    return address_of(thread_.buffer.next) + size <= address_of(thread_.buffer.end);
  }
  [[gnu::always_inline]] Address bump(std::size_t size) {
    const Address begin = address_of(thread_.buffer.next);
    thread_.buffer.next = bytes_at(begin + size);
    __builtin_prefetch(bytes_at(begin + lookahead_bytes));
    return begin;
  }

  [[gnu::always_inline]] Address allocate(std::size_t size) {
    return has_room(size) ? bump(size) : allocate_slowly(size);
  }
  // Short arrays are zeroed in line: a string instruction is slow to start, and memset's wide stores delay the loads
  // that follow them.
  [[gnu::always_inline]] static void zero(Address begin, std::size_t bytes) {
    if (bytes > card_bytes) return void(std::memset(reinterpret_cast<void*>(begin), 0, bytes));
    word_at(begin) = 0;
    for (Address end = begin + bytes; end > begin + word_bytes; end -= 2 * word_bytes) {
      std::memset(reinterpret_cast<void*>(end - 2 * word_bytes), 0, 2 * word_bytes);
      asm("" : "+r"(end));  // Or the compiler turns the loop into one of those two.
    }
  }

  [[gnu::noinline]] Address allocate_slowly(std::size_t size) {
    // A big object gets a piece of its own, so that the buffer's rest is not wasted.
    const bool apart = size > buffer_bytes / 8;
    const Range piece = collector().allocate_young(size, apart ? size : buffer_bytes);
    tracked_.poll();
    tracked_.after_young_allocation(piece.begin, piece.end);
    if (!apart) thread_.buffer = {bytes_at(piece.begin), bytes_at(piece.begin + size), bytes_at(piece.end)};
    return piece.begin;
  }

  Address allocate_large(Header header) {
    tracked_.poll();
    return collector().allocate_large(header);
  }

  ThreadState thread_;
  Running running_;
  typename TrackedCards<B>::Tracker::Mutator tracked_;
};

}  // namespace cardswap::heap
