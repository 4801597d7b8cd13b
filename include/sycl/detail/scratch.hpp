// Device memory that a command needs only while it runs. Each queue keeps one piece for the next such command.
#pragma once

#include <sycl/detail/buffer_storage.hpp>

namespace sycl::detail {

struct scratch_memory final : shared_state {
  scratch_memory(runtime::device &home, std::size_t size)
      : bytes(size), start(allocate_on(home, runtime::memory_kind::device, size, 0)) {}
  ~scratch_memory() override { check_or_fault(runtime::deallocate(start)); }

  std::size_t bytes;
  void *start;
  runtime::event last_use{};
};

/// Has the queue's scratch memory from `borrow` until its command is submitted.
class scratch_user : public submit_hook {
public:
  explicit scratch_user(queue_state &owner) : owner_(owner) {}

  char *borrow(std::size_t bytes) {
    trade();
    if (scratch_.get() == nullptr || memory().bytes < bytes)
      scratch_ = counted<shared_state>(new scratch_memory(owner_.native_device(), bytes));
    return static_cast<char *>(memory().start);
  }

  void before(command_group &group) override { group.depend(memory().last_use); }

  void after(runtime::event submitted) override {
    memory().last_use = submitted;
    trade();
  }

private:
  scratch_memory &memory() const { return static_cast<scratch_memory &>(*scratch_); }

  void trade() {
    const header_lock lock;
    std::swap(scratch_, owner_.scratch);
  }

  queue_state &owner_;
  counted<shared_state> scratch_;
};

} // namespace sycl::detail
