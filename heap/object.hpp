// What lives in the heap: records of your own types, arrays, and the references between them.
#pragma once

#include <span>
#include <type_traits>
#include <utility>

#include <cardswap/core/misuse.hpp>
#include <cardswap/core/std_atomics.hpp>
#include <cardswap/heap/header.hpp>

namespace cardswap::heap {

// A reference on its way into a new record: what Mutator::make() passes to a Ref, or to a constructor.
template <class T>
struct Initial {
  T* object;
};

// In `root->next.set(mutator, mutator.make<Node>())` the field's address is taken before the allocation moves its
// object. So a pointer must be given a name before it is stored, which puts the allocation first.
template <class Value>
constexpr void refuse_unnamed_pointer() {
  static_assert(!std::is_pointer_v<Value>,
                "put this pointer in a variable first: the call that returns it may move the other objects named here");
}

// A field or array element that refers to an object, or is null. Ref<void> refers to any object.
template <class T>
class Ref {
 public:
  Ref() = default;
  [[gnu::always_inline]] Ref(std::nullptr_t) {}
  template <std::derived_from<T> U>
  [[gnu::always_inline]] Ref(Initial<U> initial) : Ref(address_of(static_cast<T*>(initial.object)), std::in_place) {}
  template <class U>
  requires std::is_void_v<T>
  [[gnu::always_inline]] Ref(Initial<U> initial) : Ref(address_of(initial.object), std::in_place) {}
  // A copy would be hidden from the collector, and an assignment from the barrier.
  Ref(const Ref&) = delete;
  Ref& operator=(const Ref&) = delete;

  [[nodiscard, gnu::always_inline]] T* get() const {
    if (slot_ == 0) return nullptr;
    const Address object = expand(window_of(address_of(this)), slot_);
    if (object == 0) __builtin_unreachable();  // So that a caller's test for null merges with the one above.
    return reinterpret_cast<T*>(object);
  }
  [[gnu::always_inline]] operator T*() const { return get(); }
  [[gnu::always_inline]] T* operator->() const { return get(); }

  // Stores a named pointer, a root, another Ref or nullptr, and runs the barrier.
  template <class Mutator, std::convertible_to<T*> Value>
  [[gnu::always_inline]] void set(Mutator& mutator, Value&& value) {
    refuse_unnamed_pointer<Value>();
    if constexpr (std::same_as<std::remove_cvref_t<Value>, Ref>) {
      mutator.store(slot_, value.slot_);
    } else {
      T* const object = value;
      mutator.store(slot_, compress(address_of(object)));
    }
  }

 private:
  [[gnu::always_inline]] Ref(Address object, std::in_place_t) : slot_(compress(object)) {
    if constexpr (debug_checks)
      require(object == 0 || window_of(object) == window_of(address_of(this)),
              "a Ref lies outside its object's heap: a constructor's parameter must be a heap::Initial, not a Ref");
  }

  Slot slot_ = 0;
};

template <class T>
inline constexpr bool is_ref = false;
template <class T>
inline constexpr bool is_ref<Ref<T>> = true;

template <class T>
concept Element = is_ref<T> ||(std::is_trivial_v<T> && alignof(T) <= word_bytes);

// Of references or of plain data. Comes from Mutator::make_array(), filled with zeros. Indices are not checked.
template <Element T>
class Array {
 public:
  Array() = delete;
  Array(const Array&) = delete;

  [[nodiscard]] std::size_t size() const { return Header::of(address_of(this)).array_bytes() / sizeof(T); }
  [[nodiscard]] T* begin() { return reinterpret_cast<T*>(this); }
  [[nodiscard]] T* end() { return begin() + size(); }
  [[nodiscard]] T& at(std::size_t index) { return begin()[index]; }
  [[nodiscard]] std::span<T> span() { return {begin(), size()}; }
};

template <class T>
inline constexpr bool is_array = false;
template <class T>
inline constexpr bool is_array<Array<T>> = true;

}  // namespace cardswap::heap
