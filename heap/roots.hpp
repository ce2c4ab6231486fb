// References from outside the heap. A plain pointer is good only until its thread next allocates, polls, blocks or
// collects; a root keeps its object alive and follows it when it moves.
#pragma once

#include <cardswap/heap/collector.hpp>

namespace cardswap::heap {

// Belongs to one mutator. Making one takes a few stores, and so does destroying it in reverse order, as scopes do.
template <class T>
class Root {
 public:
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wdangling-pointer"  // The destructor takes the link out again.
#endif
  template <class Mutator>
  [[gnu::always_inline]] explicit Root(Mutator& mutator, std::type_identity_t<T>* object = nullptr)
      : thread_(mutator.thread_state()), link_{address_of(object), thread_.newest_root} {
    thread_.newest_root = &link_;
  }
#pragma GCC diagnostic pop
  Root(const Root&) = delete;
  ~Root() { thread_.unlink(link_); }

  Root& operator=(T* object) {
    link_.object = address_of(object);
    return *this;
  }
  Root& operator=(const Root& other) {  // NOLINT(bugprone-unhandled-self-assignment): it copies one word.
    link_.object = other.link_.object;
    return *this;
  }

  [[nodiscard]] T* get() const { return reinterpret_cast<T*>(link_.object); }
  operator T*() const { return get(); }
  T* operator->() const { return get(); }

 private:
  ThreadState& thread_;
  RootLink link_;
};

template <class Mutator, class T>
Root(Mutator&, T*) -> Root<T>;

// Belongs to the heap: it can be moved, kept in containers and shared by threads. Making or destroying one takes a
// lock. Only a running mutator's thread may read or assign it.
template <class T>
class Global {
 public:
  template <class HeapOrMutator>
  explicit Global(HeapOrMutator& owner, std::type_identity_t<T>* object = nullptr)
      : collector_(&owner.collector()), entry_(collector_->add_global(address_of(object))) {}
  Global(Global&& other) noexcept : collector_(std::exchange(other.collector_, nullptr)), entry_(other.entry_) {}
  Global& operator=(Global&& other) noexcept {
    std::swap(collector_, other.collector_);
    std::swap(entry_, other.entry_);
    return *this;
  }
  ~Global() {
    if (collector_ != nullptr) collector_->remove_global(entry_);
  }

  Global& operator=(T* object) {
    *entry_ = address_of(object);
    return *this;
  }

  [[nodiscard]] T* get() const { return reinterpret_cast<T*>(*entry_); }
  operator T*() const { return get(); }
  T* operator->() const { return get(); }

 private:
  Collector* collector_;
  std::list<Address>::iterator entry_{};
};

template <class HeapOrMutator, class T>
Global(HeapOrMutator&, T*) -> Global<T>;

}  // namespace cardswap::heap
