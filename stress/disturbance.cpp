#include <cstdlib>
#include <utility>

#include <cardswap/stress/disturbance.hpp>
#include <cardswap/stress/threads.hpp>

namespace cardswap::stress {
namespace {

thread_local Disturbance* current = nullptr;

}  // namespace

Disturbance::Disturbance(const Trouble& trouble, std::uint64_t seed)
    : trouble_(trouble), random_(seed), outer_(std::exchange(current, this)) {}

Disturbance::~Disturbance() { current = outer_; }

void Disturbance::before_step(std::int64_t step, std::function<void()> action) {
  action_step_ = step;
  action_ = std::move(action);
}

void Disturbance::step(Order order) {
  Disturbance* const self = current;
  if (self == nullptr) return;
  if (self->steps_++ == self->action_step_) self->action_();
  if (self->trouble_.delays) {
    self->until_delay_ -= order == Order::relaxed ? 1 : 16;
    if (self->until_delay_ < 0) self->delay();
  }
}

bool Disturbance::drops(const SiteInfo& fence) {
  return current != nullptr && current->trouble_.dropped_fence == &fence;
}

bool Disturbance::refuses() { return current != nullptr && current->trouble_.refusals && current->random_.one_in(4); }

// A spin lets the other cores overtake; a sleep lets in the threads that have no core.
void Disturbance::delay() {
  until_delay_ = static_cast<std::int64_t>(random_.below(1024));
  if (random_.one_in(16)) return nap();
  spin_for(std::chrono::nanoseconds(random_.below(2000)));
}

void* unreliable_allocate(std::size_t bytes) { return Disturbance::refuses() ? nullptr : std::malloc(bytes); }

}  // namespace cardswap::stress
