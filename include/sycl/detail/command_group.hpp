// A command while it is being built.
#pragma once

#include <sycl/detail/kernels.hpp>
#include <sycl/detail/queue_state.hpp>
#include <sycl/kernel_attributes.hpp>

namespace sycl::detail {

struct command_group;

/// Work around the submission of a command, for the features that a plain command must not pay for.
struct submit_hook {
  static void *operator new(std::size_t bytes) { return runtime::take_from_store(bytes); }
  static void operator delete(void *start, std::size_t bytes) { runtime::give_to_store(start, bytes); }

  virtual ~submit_hook() = default;
  /// Whether the group may launch this kernel there.
  virtual bool admits(const runtime::kernel & /*which*/, const device & /*on*/) const { return true; }
  virtual void before(command_group & /*group*/) {}
  /// May submit more commands that belong to the group. `last` then becomes the last of them.
  virtual void follow(command_group & /*group*/, runtime::event & /*last*/) {}
  virtual void after(runtime::event /*submitted*/) {}
  /// The object that the hook is about, if any.
  virtual const void *subject() const { return nullptr; }

  submit_hook *next = nullptr;
};

/// A range with its fastest dimension first, as the runtime has it.
struct axes {
  std::size_t values[3];
};

template <int D>
axes axes_of(const range<D> &extent) {
  return {{extent[D - 1], D > 1 ? extent[D - 2] : 1, D > 2 ? extent[0] : 1}};
}

/// An accessor holds its storage as a number, because kernels have no use for it. A placeholder's has a mark.
using storage_token = std::uint64_t;
inline constexpr storage_token placeholder_mark = storage_token{0x5ac1} << 48;

/// A device's copy of a buffer, which a host task may hand to a native library.
struct lent_copy {
  storage_token storage;
  void *start;
};

/// Null until the program makes a placeholder accessor. Then every launch's closure goes through it.
inline void (*inspect_closure)(command_group &) = nullptr;

/// Whether this thread is destroying the function of a host task that has run. Other commands still wait for it.
inline thread_local bool is_ending_host_task = false;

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
    launch(kernel_for<kernel_name<Name, Closure>>(closure), &closure, sizeof closure, axes_of(global).values,
           local != nullptr ? axes_of(*local).values : nullptr);
  }

  /// Follows `launch`, with the size of the groups that the program's function sees.
  template <int D>
  void check_required_group(const range<D> &size) {
    const auto differs = [&](const trait &each) {
      return each.kind == trait_kind::group_size && !is_required_group(each, axes_of(size).values);
    };
    if (find_trait(*work.code->code, differs) != nullptr)
      refuse_launch(errc::nd_range, "its groups do not have the size that reqd_work_group_size gives");
  }

  /// The command group is left empty, in case its function catches the error.
  [[noreturn, gnu::cold]] void refuse_launch(errc code, const char *why) {
    char message[512];
    __builtin_snprintf(message, sizeof message, "kernel %s: %s", work.code->code->source_name, why);
    work = {};
    raise(code, message);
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
  queue_state *secondary = nullptr;
  runtime::command work{};
  runtime::dependencies after;
  std::size_t local_bytes = 0;
  bool has_command = false;
  std::vector<lent_copy> *lent_copies = nullptr; ///< of a host task that takes an `interop_handle`
  submit_hook *hooks = nullptr;
  submit_hook **last_hook = &hooks;
  alignas(runtime::payload_alignment) unsigned char payload[runtime::max_payload];

private:
  void check_fit(const device &on) {
    if (work.code->code->traits != nullptr)
      if (const char *why = why_unfit(*work.code->code, on))
        refuse_launch(errc::kernel_not_supported, why);
    for (const submit_hook *hook = hooks; hook != nullptr; hook = hook->next)
      if (!hook->admits(*work.code, on))
        refuse_launch(errc::kernel_not_supported, "the kernel bundle that is in use does not hold it for the device");
  }

  void launch(runtime::kernel &code, const void *closure, std::size_t size, const std::size_t *global,
              const std::size_t *local) {
    begin(runtime::command_kind::nothing);
    work.code = &code;
    if (size != code.code->closure_size)
      refuse_launch(errc::kernel, "its captures differ between the host and the device; does a macro hide one?");
    check_fit(to.on);
    if (secondary != nullptr)
      check_fit(secondary->on);
    keep_payload(closure, size);
    work.local_bytes = static_cast<std::uint32_t>(local_bytes);
    if (global[0] == 0 || global[1] == 0 || global[2] == 0)
      return;
    check(runtime::shape_launch(to.native_device(), code, global, local, local_bytes, work.shape));
    work.kind = runtime::command_kind::launch;
  }
};

} // namespace sycl::detail
