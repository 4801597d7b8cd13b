// Shared ownership for the classes with reference semantics, without the cost of parsing <memory>.
#pragma once

#include <sheath/runtime.hpp>
#include <sycl/detail/config.hpp>

namespace sycl::detail {

struct shared_state {
  shared_state() { sheath::runtime::refuse_if_sealed("making a queue, a context, a buffer or scratch memory"); }
  shared_state(const shared_state &) = delete;
  virtual ~shared_state() = default;

  /// Called when the last reference has gone.
  virtual void discard() noexcept { delete this; }

  unsigned references = 0;
};

template <class State>
class counted {
public:
  counted() = default;
  explicit counted(State *state) : state_(state) {
    if (state_ != nullptr)
      __atomic_add_fetch(&state_->references, 1, __ATOMIC_RELAXED);
  }
  counted(const counted &other) : counted(other.state_) {}
  counted(counted &&other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
  counted &operator=(counted other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~counted() {
    if (state_ != nullptr && __atomic_sub_fetch(&state_->references, 1, __ATOMIC_ACQ_REL) == 0)
      static_cast<shared_state *>(state_)->discard();
  }

  State *get() const { return state_; }
  State *operator->() const { return state_; }
  State &operator*() const { return *state_; }

private:
  State *state_ = nullptr;
};

} // namespace sycl::detail
