// A command while it is being built.
#pragma once

#include <sycl/detail/kernels.hpp>
#include <sycl/detail/queue_state.hpp>

namespace sycl::detail {

struct command_group;

/// Work around the submission of a command, for the features that a plain command must not pay for.
struct submit_hook {
  virtual ~submit_hook() = default;
  virtual void before(command_group & /*group*/) {}
  /// May submit more commands that belong to the group. `last` then becomes the last of them.
  virtual void follow(command_group & /*group*/, runtime::event & /*last*/) {}
  virtual void after(runtime::event /*submitted*/) {}
  /// The object that the hook is about, if any.
  virtual const void *subject() const { return nullptr; }

  submit_hook *next = nullptr;
};

/// Null until the program makes a placeholder accessor. Then every launch's closure goes through it.
inline void (*inspect_closure)(command_group &) = nullptr;

/// A handler's state.
struct command_group {
  explicit command_group(queue_state &owner) : to(owner) {}
  command_group(const command_group &) = delete;
  ~command_group() {
    while (hooks != nullptr)
      delete std::exchange(hooks, hooks->next);
  }

  void depend(runtime::event on) { check(runtime::depend(after, to.native, on)); }

  /// Hooks run in the order in which they were added.
  void add(submit_hook *hook) { *std::exchange(last_hook, &hook->next) = hook; }

  submit_hook *find_hook(const void *subject) const {
    submit_hook *hook = hooks;
    while (hook != nullptr && hook->subject() != subject)
      hook = hook->next;
    return hook;
  }

  /// Whether a byte of a launch's closure is more than padding.
  bool is_field(std::size_t offset) const {
    const sheath::abi::kernel &code = *work.code->code;
    for (std::uint32_t i = 0; i < code.argument_count; ++i)
      if (offset - code.arguments[i].offset < code.arguments[i].size)
        return true;
    return false;
  }

  /// For `submit_hook::follow`. The group's profiling covers the added command.
  void submit_after(runtime::command more, runtime::event &last) const {
    runtime::dependencies earlier;
    check(runtime::depend(earlier, to.native, last));
    more.times = more.kind != runtime::command_kind::host_task ? work.times : nullptr;
    check(runtime::submit(*to.native, more, earlier, last));
  }

  /// Starts the group's one command. An empty one is left as `nothing`, which still orders others.
  void begin(runtime::command_kind kind, bool is_empty = false) {
    if (std::exchange(has_command, true))
      raise(errc::invalid, "a command group may hold only one kernel, copy or host task");
    work.kind = is_empty ? runtime::command_kind::nothing : kind;
  }

  void keep_payload(const void *bytes, std::size_t size) {
    work.payload = __builtin_memcpy(payload, bytes, size);
    work.payload_size = static_cast<std::uint32_t>(size);
  }

  /// Gives the byte offset of a new piece of local memory.
  std::size_t reserve_local(std::size_t bytes, std::size_t alignment) {
    alignment = alignment < 16 ? 16 : alignment;
    const std::size_t offset = (local_bytes + alignment - 1) / alignment * alignment;
    local_bytes = offset + (bytes < UINT32_MAX ? bytes : UINT32_MAX);
    return offset;
  }

  /// Without `local`, the runtime chooses the groups.
  template <class Name, class Closure, int D>
  void launch(const Closure &closure, const range<D> &global, const range<D> *local) {
    const auto axis = [](const range<D> &extent, int number) { return number < D ? extent[D - 1 - number] : 1; };
    const std::size_t all[] = {axis(global, 0), axis(global, 1), axis(global, 2)};
    const range<D> &one = local != nullptr ? *local : global;
    const std::size_t items[] = {axis(one, 0), axis(one, 1), axis(one, 2)};
    begin(runtime::command_kind::launch, all[0] == 0 || all[1] == 0 || all[2] == 0);
    work.code = &kernel_for<kernel_name<Name, Closure>>(closure);
    keep_payload(&closure, sizeof closure);
    if (work.kind == runtime::command_kind::launch)
      check(runtime::shape_launch(to.native_device(), *work.code, all, local != nullptr ? items : nullptr, local_bytes,
                                  work.shape));
    work.local_bytes = static_cast<std::uint32_t>(local_bytes);
  }

  void refuse_local_memory() const {
    if (local_bytes != 0)
      raise(errc::kernel_argument, "a local accessor needs a kernel with an nd_range");
  }

  static void guard(const void *start, std::size_t bytes, const char *use, source_place where) {
    if (has_guards && bytes != 0)
      check(runtime::check_range(start, bytes, use, where));
  }

  void copy(void *target, const void *source, std::size_t bytes, source_place where = {}) {
    begin(runtime::command_kind::copy, bytes == 0);
    if (bytes != 0 && (target == nullptr || source == nullptr))
      raise(errc::invalid, "a copy was given a null pointer");
    guard(target, bytes, "a copy writes", where);
    guard(source, bytes, "a copy reads", where);
    work.target = target;
    work.source = source;
    work.bytes = bytes;
  }

  void fill(void *target, const void *pattern, std::size_t pattern_size, std::size_t count, source_place where = {}) {
    begin(runtime::command_kind::fill, count == 0);
    if ((count != 0 && target == nullptr) || __builtin_mul_overflow(count, pattern_size, &work.bytes))
      raise(errc::invalid, "a fill was given a null pointer or an impossible size");
    guard(target, work.bytes, "a fill writes", where);
    work.target = target;
    keep_payload(pattern, pattern_size);
  }

  queue_state &to;
  runtime::command work{};
  runtime::dependencies after;
  std::size_t local_bytes = 0;
  bool has_command = false;
  submit_hook *hooks = nullptr;
  submit_hook **last_hook = &hooks;
  alignas(runtime::payload_alignment) unsigned char payload[runtime::max_payload];
};

} // namespace sycl::detail
