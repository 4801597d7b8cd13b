// Host tasks: functions of the program that run on a thread of the runtime, in their turn.
#pragma once

#include <sycl/detail/command_group.hpp>

namespace sycl {

class interop_handle {
public:
  interop_handle() = delete;
  backend get_backend() const noexcept { return backend_; }

private:
  friend detail::inside;
  explicit interop_handle(backend kind) : backend_(kind) {}

  backend backend_;
};

namespace detail {

template <class Function>
struct host_task_state {
  Function function;
  counted<queue_state> owner;

  void call() {
    if constexpr (std::is_invocable_v<Function &>)
      function();
    else
      function(inside::make<interop_handle>(owner->on.get_backend()));
  }

  static void run(void *self) noexcept {
    auto *task = static_cast<host_task_state *>(self);
#ifdef __cpp_exceptions
    try {
      task->call();
    } catch (...) {
      keep_error(task->owner.get(), task->owner->handler, std::current_exception());
    }
#else
    task->call();
#endif
    is_ending_host_task = true;
    delete task;
    is_ending_host_task = false;
  }
};

/// Owns an object until its command has been submitted.
template <class T>
struct until_submitted final : submit_hook {
  explicit until_submitted(T *owned) : object(owned) {}
  ~until_submitted() override { delete object; }
  void after(runtime::event /*submitted*/) override { object = nullptr; }

  T *object;
};

/// For `submit_hook::follow`.
template <class Function>
void follow_with_host_task(command_group &group, runtime::event &last, Function function) {
  using task = host_task_state<Function>;
  until_submitted<task> owner(new task{std::move(function), counted<queue_state>(&group.to)});
  runtime::command work{};
  work.kind = runtime::command_kind::host_task;
  work.target = owner.object;
  work.call = task::run;
  group.submit_after(work, last);
  owner.after(last);
}

} // namespace detail
} // namespace sycl
