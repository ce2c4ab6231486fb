#include <cardswap/heap/crew.hpp>

namespace cardswap::heap {
namespace {

constexpr std::size_t most_shared = 4096;
constexpr auto minus_one = -std::uint64_t{1};

}  // namespace

Crew::Crew(unsigned workers, std::size_t heap_bytes) {
  stacks_.reserve(workers + 1);
  stacks_.emplace_back(most_shared * word_bytes, Pages::Size::ordinary);
  for (unsigned index = 0; index < workers; ++index)
    stacks_.emplace_back(heap_bytes / slot_bytes * sizeof(Address) + MiB, Pages::Size::ordinary);
  try {
    for (unsigned index = 1; index < workers; ++index) helpers_.emplace_back([this, index] { help(index); });
  } catch (...) {
    dismiss();
    throw;
  }
}

void Crew::dismiss() {
  {
    const std::lock_guard lock(mutex_);
    dismissed_ = true;
  }
  called_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

WorkStack Crew::stack_of(std::size_t index) const {
  auto* const bottom = reinterpret_cast<Address*>(stacks_[index].begin());
  return {bottom, bottom};
}

unsigned Crew::run(const Job& job) {
  job_ = &job;
  joined_ = 1;
  job(stack_of(1), true);
  signal_.wait([&] { return helping_.load() == 0; });
  const std::lock_guard lock(mutex_);
  return joined_;
}

void Crew::call_helpers() {
  {
    const std::lock_guard lock(mutex_);
    busy_.store(1);
    ++calls_;
  }
  called_.notify_all();
}

void Crew::help(unsigned index) {
  std::uint64_t answered = 0;
  for (std::unique_lock lock(mutex_);;) {
    called_.wait(lock, [&] { return dismissed_ || calls_ != answered; });
    if (dismissed_) return;
    answered = calls_;
    if (busy_.load() == 0) continue;  // The job ended before this thread woke.
    busy_.fetch_add(1);
    helping_.fetch_add(1);
    ++joined_;
    lock.unlock();
    (*job_)(stack_of(index + 1), false);
    lock.lock();
    helping_.fetch_add(minus_one);
    signal_.notify();
  }
}

void Crew::donate(WorkStack& stack) {
  {
    const std::lock_guard lock(mutex_);
    if (pooled_.load() != 0) return;
    // Every other one of the oldest items: in a tree each stands for as much work as all the newer ones together.
    const std::size_t count = std::min(stack.size() / 2, most_shared);
    Address* const pool = stack_of(0).bottom;
    for (std::size_t i = 0; i < count; ++i) {
      pool[i] = stack.bottom[2 * i];
      stack.bottom[i] = stack.bottom[2 * i + 1];
    }
    const std::size_t moved = std::min(count, stack.size() - 2 * count);
    std::copy(stack.top - moved, stack.top, stack.bottom + count);
    stack.top -= count;
    pooled_.store(count);
  }
  signal_.notify();
}

bool Crew::refill(WorkStack& stack) {
  std::unique_lock lock(mutex_);
  if (busy_.load() == 0) return false;  // No helper was called.
  while (pooled_.load() == 0) {
    if (busy_.fetch_add(minus_one) == 1) {
      signal_.notify();
      return false;
    }
    hungry_.fetch_add(1);
    lock.unlock();
    signal_.wait([&] { return pooled_.load() != 0 || busy_.load() == 0; });
    lock.lock();
    hungry_.fetch_add(minus_one);
    if (busy_.load() == 0) return false;
    busy_.fetch_add(1);
  }
  stack.top = std::copy_n(stack_of(0).bottom, pooled_.exchange(0), stack.bottom);
  return true;
}

}  // namespace cardswap::heap
