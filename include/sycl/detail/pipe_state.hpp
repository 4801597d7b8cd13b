// The host's side of a pipe: its two ends, and the command that last used each.
#pragma once

#include <sheath/pipe_runtime.hpp>
#include <sycl/detail/command_group.hpp>

#include <new>

namespace sycl::detail {

/// A command's use of one end, which comes after the use before it. It lives in the pipe, so that nothing is allocated,
/// and holds the header lock, so that one thread has that place at a time.
class pipe_use final : public submit_hook {
public:
  pipe_use(runtime::event &last_use, bool &is_taken) : last_use_(last_use), is_taken_(is_taken) { is_taken_ = true; }
  ~pipe_use() override { is_taken_ = false; }

  static void *operator new(std::size_t /*bytes*/, void *place) {
    runtime::lock_headers();
    return place;
  }
  static void operator delete(void * /*place*/) { runtime::unlock_headers(); }

  void before(command_group &group) override {
    if (group.work.kind == runtime::command_kind::host_task)
      raise(errc::accessor, "only a kernel can use a pipe, and this is a host task");
    if (group.work.kind == runtime::command_kind::launch)
      group.work.hand_over = runtime::pipes::start;
    group.depend(last_use_);
  }
  void after(runtime::event submitted) override { last_use_ = submitted; }
  const void *subject() const override { return &last_use_; }

private:
  runtime::event &last_use_;
  bool &is_taken_;
};

/// It starts as zeros, so a global pipe needs no constructor to run and no room in the program's file.
class pipe_state {
public:
  sheath::abi::pipe_end &use(command_group &group, bool writes, void *ring, std::size_t element_bytes,
                             std::size_t capacity) {
    if (!group.to.on.has(aspect::ext_sheath_pipes))
      raise(errc::feature_not_supported, "this device has no pipes; use the CPU, as with SHEATH_DEVICE=cpu");
    const header_lock lock;
    if (reader_.end.other == nullptr)
      runtime::pipes::connect(reader_.end, writer_.end, ring, element_bytes, capacity);
    side &used = writes ? writer_ : reader_;
    if (group.find_hook(&used.last_use) != nullptr)
      return used.end;
    if (used.is_taken)
      raise(errc::invalid, "a command group that is not submitted yet is using this end of the pipe");
    group.add(new (used.hook) pipe_use(used.last_use, used.is_taken));
    return used.end;
  }

  std::size_t bytes_inside() const {
    const std::uint64_t read = __atomic_load_n(&reader_.end.position, __ATOMIC_ACQUIRE);
    return __atomic_load_n(&writer_.end.position, __ATOMIC_ACQUIRE) - read;
  }

  void wait_for_kernels() const noexcept {
    for (const side *each : {&reader_, &writer_})
      check_or_fault(runtime::wait(each->last_use));
  }

  /// For a state at the start of an allocation. If kernels still use it, a later call frees it.
  void free_when_unused() noexcept {
    static pipe_state *abandoned = nullptr;
    const header_lock lock;
    next_abandoned_ = std::exchange(abandoned, this);
    for (pipe_state **link = &abandoned; *link != nullptr;) {
      pipe_state &each = **link;
      if (runtime::finishes_before(each.reader_.last_use, {}) && runtime::finishes_before(each.writer_.last_use, {}))
        check_or_fault(runtime::deallocate(std::exchange(*link, each.next_abandoned_)));
      else
        link = &each.next_abandoned_;
    }
  }

private:
  struct side {
    sheath::abi::pipe_end end{};
    runtime::event last_use{};
    bool is_taken = false;
    alignas(pipe_use) unsigned char hook[sizeof(pipe_use)]{};
  };

  side reader_{};
  side writer_{};
  pipe_state *next_abandoned_ = nullptr;
};

/// What a kernel has of a pipe. The addresses are numbers, as the built-ins take them.
struct pipe_handle {
  std::uint64_t end = 0;
  std::uint64_t ring = 0;
  std::size_t capacity = 0;

  std::uint64_t request(sheath::abi::pipe_request what, std::uint64_t operand = 0) const {
    return __sheath_pipe_request(end, what, operand);
  }
};

} // namespace sycl::detail
