// sycl::pipe and sycl::static_pipe: queues of elements from one running kernel to another. docs/pipes.md explains them.
#pragma once

#include <sycl/detail/buffer_storage.hpp>
#include <sycl/pipe_accessor.hpp>

#define SYCL_EXT_SHEATH_PIPES 1

namespace sycl {
namespace detail {

/// What both kinds of pipe offer. `Pipe` has `state()`, `ring()` and `capacity()`.
template <class Pipe, class T>
class pipe_interface {
  static_assert(is_device_copyable_v<T>, "a pipe's elements must be device copyable");

public:
  using value_type = T;

  template <access_mode Mode, target Target = target::pipe>
  accessor<T, 1, Mode, Target> get_access(handler &group) const {
    static_assert(Target == target::pipe || Target == target::blocking_pipe,
                  "a pipe's target is access::target::pipe or access::target::blocking_pipe");
    return {own(), group};
  }

  /// Of use while no kernel runs on the pipe, as after a wait.
  std::size_t size() const { return own().state().bytes_inside() / sizeof(T); }
  bool empty() const { return size() == 0; }
  bool full() const { return size() == own().capacity(); }

private:
  friend Pipe;
  template <class, access_mode, target>
  friend class pipe_access;

  constexpr pipe_interface() = default;

  const Pipe &own() const { return static_cast<const Pipe &>(*this); }

  pipe_handle open(command_group &group, bool writes) const {
    sheath::abi::pipe_end &end = own().state().use(group, writes, own().ring(), sizeof(T), own().capacity());
    own().lend_to(group);
    return {reinterpret_cast<std::uintptr_t>(&end), reinterpret_cast<std::uintptr_t>(own().ring()), own().capacity()};
  }
};

/// A pipe's state and then its ring.
struct pipe_memory final : shared_state {
  pipe_memory(std::size_t count, std::size_t element_bytes, std::size_t element_alignment) : capacity(count) {
    const std::size_t alignment = element_alignment > alignof(pipe_state) ? element_alignment : alignof(pipe_state);
    const std::size_t offset = (sizeof(pipe_state) + alignment - 1) / alignment * alignment;
    if (count == 0)
      raise(errc::invalid, "a pipe must have room for at least one element");
    if (count > (PTRDIFF_MAX - offset) / element_bytes)
      raise(errc::memory_allocation, "a pipe is larger than any memory");
    void *start = allocate_on(*runtime::device_at(runtime::backend::cpu, 0), runtime::memory_kind::host,
                              offset + count * element_bytes, alignment);
    state = new (start) pipe_state;
    ring = static_cast<char *>(start) + offset;
  }
  ~pipe_memory() override { state->free_when_unused(); }

  std::size_t capacity;
  pipe_state *state;
  void *ring;
};

/// Keeps a pipe that a command group has made for itself until the command is submitted.
struct pipe_loan final : submit_hook {
  explicit pipe_loan(counted<pipe_memory> lent) : memory(std::move(lent)) {}
  counted<pipe_memory> memory;
};

} // namespace detail

/// Copies stand for the same pipe. The destructor does not wait.
template <class T>
class pipe : public detail::pipe_interface<pipe<T>, T> {
public:
  pipe(std::size_t capacity) : memory_(new detail::pipe_memory(capacity, sizeof(T), alignof(T))) {}

  std::size_t capacity() const { return memory_->capacity; }

  friend bool operator==(const pipe &a, const pipe &b) { return a.memory_.get() == b.memory_.get(); }
  friend bool operator!=(const pipe &a, const pipe &b) { return !(a == b); }

private:
  friend detail::pipe_interface<pipe, T>;

  detail::pipe_state &state() const { return *memory_->state; }
  void *ring() const { return memory_->ring; }
  void lend_to(detail::command_group &group) const { group.add(new detail::pipe_loan(memory_)); }

  detail::counted<detail::pipe_memory> memory_;
};

/// Holds its elements itself, and so allocates nothing. The destructor waits for the kernels that use it.
template <class T, std::size_t Capacity>
class static_pipe : public detail::pipe_interface<static_pipe<T, Capacity>, T> {
  static_assert(Capacity > 0, "a pipe must have room for at least one element");

public:
  constexpr static_pipe() {} // NOLINT(modernize-use-equals-default): a constant needs a constructor of its own
  static_pipe(const static_pipe &) = delete;
  static_pipe &operator=(const static_pipe &) = delete;
  ~static_pipe() { state_.wait_for_kernels(); }

  static constexpr std::size_t capacity() { return Capacity; }

private:
  friend detail::pipe_interface<static_pipe, T>;

  detail::pipe_state &state() const { return state_; }
  void *ring() const { return ring_; }
  void lend_to(detail::command_group & /*group*/) const {}

  mutable detail::pipe_state state_{};
  alignas(T) mutable unsigned char ring_[Capacity * sizeof(T)]{};
};

} // namespace sycl
