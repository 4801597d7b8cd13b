// Host tasks: functions of the program that run on a thread of the runtime, in their turn.
#pragma once

#include <sycl/detail/command_group.hpp>

namespace sycl {
namespace detail {

struct host_task_surroundings {
  explicit host_task_surroundings(queue_state &of) : owner(&of) {}

  counted<queue_state> owner;
  std::vector<lent_copy> copies;
  bool has_borrowed_queue = false;
};

} // namespace detail

/// Its handles carry no reference. The task ends only when the work that it has put on the native queue has.
class interop_handle {
public:
  interop_handle() = delete;
  backend get_backend() const noexcept { return state_->owner->on.get_backend(); }

  template <backend Backend>
  backend_return_t<Backend, queue> get_native_queue() const {
    detail::expect_backend<Backend>(get_backend());
    void *handle = nullptr;
    detail::check(detail::runtime::borrow_queue(*state_->owner->native, handle));
    state_->has_borrowed_queue = true;
    return static_cast<backend_return_t<Backend, queue>>(handle);
  }
  template <backend Backend>
  backend_return_t<Backend, device> get_native_device() const {
    detail::expect_backend<Backend>(get_backend());
    return detail::native_device<Backend>(state_->owner->native_device());
  }
  template <backend Backend>
  backend_return_t<Backend, context> get_native_context() const {
    detail::expect_backend<Backend>(get_backend());
    return detail::native_context<Backend>(state_->owner->native_device());
  }

  /// For the accessor's whole buffer.
  template <backend Backend, class Accessor>
  auto get_native_mem(const Accessor &used) const {
    using element = std::remove_const_t<typename Accessor::value_type>;
    detail::expect_backend<Backend>(get_backend());
    const auto &view = detail::inside::state(used);
    for (const detail::lent_copy &each : state_->copies)
      if (each.storage == (view.token & ~detail::placeholder_mark))
        return detail::native_memory<Backend, element>(state_->owner->native_device(),
                                                       static_cast<char *>(each.start) + view.base,
                                                       view.whole.size() * sizeof(element));
    detail::raise(errc::invalid, "the host task has no accessor with target::device for this buffer");
  }

private:
  friend detail::inside;
  explicit interop_handle(detail::host_task_surroundings *state) : state_(state) {}

  detail::host_task_surroundings *state_;
};

namespace detail {

template <class Function>
struct host_task_state {
  static constexpr bool takes_handle = !std::is_invocable_v<Function &>;

  Function function;
  host_task_surroundings around;

  void call() {
    if constexpr (takes_handle)
      function(inside::make<interop_handle>(&around));
    else
      function();
    if (around.has_borrowed_queue)
      check(runtime::return_queue(*around.owner->native));
  }

  static void run(void *self) noexcept {
    auto *task = static_cast<host_task_state *>(self);
#ifdef __cpp_exceptions
    try {
      task->call();
    } catch (...) {
      keep_error(task->around.owner.get(), task->around.owner->handler, std::current_exception());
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
  until_submitted<task> owner(new task{std::move(function), host_task_surroundings(group.to)});
  runtime::command work{};
  work.kind = runtime::command_kind::host_task;
  work.target = owner.object;
  work.call = task::run;
  group.submit_after(work, last);
  owner.after(last);
}

} // namespace detail
} // namespace sycl
