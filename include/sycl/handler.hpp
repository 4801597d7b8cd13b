// sycl::handler: builds one command on the stack.
#pragma once

#include <sycl/event.hpp>
#include <sycl/host_task.hpp>

namespace sycl {

class kernel_handler;

namespace detail {

/// Defined with the features that they launch.
template <class Name, class Range, class... Rest>
struct reduction_launch;
template <class Function, int D>
struct hierarchical_kernel;
template <class Accessor>
struct accessor_commands;
template <class Source, class Target>
struct accessor_copy;

template <int D>
void refuse_offset(const nd_range<D> &extent) {
  if (extent.get_offset() != id<D>())
    raise(errc::feature_not_supported, "this kernel cannot have an offset; make its nd_range in the same function");
}

} // namespace detail

class handler {
public:
  handler(const handler &) = delete;
  handler &operator=(const handler &) = delete;

  void depends_on(detail::event_list events) {
    for (const event &each : events)
      state_.depend(each.state_);
  }

  template <class Name = detail::unnamed, class Function>
  void single_task(const Function &function) {
    state_.refuse_local_memory();
    state_.launch<Name, detail::single_kernel<callable<Function>>, 1>({adapt(function)}, 1, nullptr);
  }

  template <class Name = detail::unnamed>
  void single_task(const kernel &object) {
    over<Name>(nd_range<1>(1, 1), object);
  }

  // The last argument is the kernel, and any before it are reductions. Each range has an overload, so that a number or
  // a braced list converts.
  template <class Name = detail::unnamed, class... Rest>
  void parallel_for(range<1> extent, const Rest &...rest) {
    over<Name>(extent, rest...);
  }
  template <class Name = detail::unnamed, class... Rest>
  void parallel_for(range<2> extent, const Rest &...rest) {
    over<Name>(extent, rest...);
  }
  template <class Name = detail::unnamed, class... Rest>
  void parallel_for(range<3> extent, const Rest &...rest) {
    over<Name>(extent, rest...);
  }
  template <class Name = detail::unnamed, int D, class... Rest>
  void parallel_for(nd_range<D> extent, const Rest &...rest) {
    over<Name>(extent, rest...);
    if (state_.work.code != nullptr)
      state_.check_required_group(extent.get_local_range());
  }

  // For a kernel from `make_kernel`, which `single_task` and `parallel_for` take in place of a function.
  template <class T>
  void set_arg(int index, const T &argument) {
    detail::opencl_objects<T>::set(*this, index, argument);
  }
  template <class... T>
  void set_args(const T &...arguments) {
    [[maybe_unused]] int index = 0;
    (set_arg(index++, arguments), ...);
  }

  template <class Name = detail::unnamed, class Function, int D>
  void parallel_for_work_group(range<D> groups, range<D> size, const Function &function) {
    over_groups<Name>(groups, &size, function);
  }
  template <class Name = detail::unnamed, class Function, int D>
  void parallel_for_work_group(range<D> groups, const Function &function) {
    over_groups<Name, D>(groups, nullptr, function);
  }
  /// triSYCL's form. The default lets a braced list convert.
  template <class Name = detail::unnamed, class Function, int D = 1>
  void parallel_for_work_group(nd_range<D> extent, const Function &function) {
    const range<D> size = extent.get_local_range();
    if (size.size() == 0 || extent.get_group_range() * size != extent.get_global_range())
      detail::raise(errc::nd_range, "the global size is not a multiple of the group size");
    over_groups<Name>(extent.get_group_range(), &size, function);
  }

  template <class Function>
  void host_task(Function &&function) {
    using task = detail::host_task_state<std::decay_t<Function>>;
    state_.begin(detail::runtime::command_kind::host_task);
    auto *made = new task{std::forward<Function>(function), detail::host_task_surroundings(state_.to)};
    state_.add(new detail::until_submitted<task>(made));
    state_.lent_copies = task::takes_handle ? &made->around.copies : nullptr;
    state_.work.target = made;
    state_.work.call = task::run;
  }

  void memcpy(void *target, const void *source, std::size_t bytes,
              detail::source_place where = detail::source_place::here()) {
    state_.copy(target, source, bytes, where);
  }
  template <class T>
  void copy(const T *source, T *target, std::size_t count, detail::source_place where = detail::source_place::here()) {
    memcpy(target, source, count * sizeof(T), where);
  }
  void memset(void *target, int value, std::size_t bytes, detail::source_place where = detail::source_place::here()) {
    fill(target, static_cast<unsigned char>(value), bytes, where);
  }

  template <class T>
  void fill(void *target, const T &pattern, std::size_t count,
            detail::source_place where = detail::source_place::here()) {
    static_assert(sizeof(T) <= detail::runtime::max_payload, "a fill's pattern may have 4 KiB");
    state_.fill(target, &pattern, sizeof(T), count, where);
  }

  void prefetch(const void *start, std::size_t bytes) {
    state_.begin(detail::runtime::command_kind::prefetch, bytes == 0);
    state_.work.source = start;
    state_.work.bytes = bytes;
  }

  /// No device defines any advice.
  void mem_advise(const void * /*start*/, std::size_t /*bytes*/, int /*advice*/) {
    state_.begin(detail::runtime::command_kind::nothing);
  }

  template <auto &Id>
  void set_specialization_constant(const typename detail::plain_t<decltype(Id)>::value_type &value);
  template <auto &Id>
  auto get_specialization_constant();

  template <bundle_state State>
  void use_kernel_bundle(const kernel_bundle<State> &bundle);

  // Commands on accessors.
  template <class Accessor>
  void require(const Accessor &used) {
    detail::accessor_commands<Accessor>::require(*this, used);
  }
  template <class Accessor>
  void update_host(const Accessor &used) {
    detail::accessor_commands<Accessor>::update_host(*this, used);
  }
  template <class Accessor>
  void fill(const Accessor &target, const typename Accessor::value_type &value) {
    detail::accessor_commands<Accessor>::fill(*this, target, value);
  }
  template <class Source, class Target>
  void copy(const Source &source, const Target &target) {
    detail::accessor_copy<Source, Target>::run(*this, source, target);
  }

private:
  friend detail::inside;
  friend queue;
  explicit handler(detail::queue_state &to) : state_(to) {}

  /// The program's function, wrapped if it takes a `kernel_handler` after its item.
  template <class Function, class... Item>
  using callable = std::conditional_t<detail::can_call<void, const Function &, Item..., kernel_handler &>,
                                      detail::with_constants<Function>, Function>;

  template <class... Item, class Function>
  decltype(auto) adapt(const Function &function) {
    if constexpr (std::is_same_v<callable<Function, Item...>, Function>)
      return function;
    else
      return detail::with_constants<Function>(state_, function);
  }

  template <class Name, int D, class Function>
  void over(range<D> extent, const Function &function) {
    state_.refuse_local_memory();
    state_.launch<Name, detail::range_kernel<callable<Function, item<D>>, D>, D>({adapt<item<D>>(function), extent},
                                                                                 extent, nullptr);
  }

  template <class Name, int D, class Function>
  void over(range<D> extent, const id<D> &offset, const Function &function) {
    state_.refuse_local_memory();
    state_.launch<Name, detail::offset_kernel<callable<Function, item<D>>, D>, D>(
        {adapt<item<D>>(function), extent, offset}, extent, nullptr);
  }

  template <class Name, int D, class Function>
  void over(nd_range<D> extent, const Function &function) {
    const range<D> local = extent.get_local_range();
    using user = callable<Function, nd_item<D>>;
    if constexpr (detail::has_nd_offsets<D, Function>) {
      state_.launch<Name>(detail::offset_nd_kernel<user, D>{adapt<nd_item<D>>(function), extent.get_offset()},
                          extent.get_global_range(), &local);
    } else {
      detail::refuse_offset(extent);
      state_.launch<Name>(detail::nd_kernel<user, D>{adapt<nd_item<D>>(function)}, extent.get_global_range(), &local);
    }
  }

  template <class Name, int D>
  void over(range<D> extent, const kernel &object) {
    over<Name>(extent, id<D>(), object);
  }
  template <class Name, int D>
  void over(range<D> extent, const id<D> &offset, const kernel &object) {
    detail::opencl_objects<Name>::template launch<D>(state_, object, extent, nullptr, offset);
  }
  template <class Name, int D>
  void over(nd_range<D> extent, const kernel &object) {
    const range<D> local = extent.get_local_range();
    detail::opencl_objects<Name>::launch(state_, object, extent.get_global_range(), &local, extent.get_offset());
  }

  template <class Name, class Range, class First, class Second, class... Rest>
  void over(Range extent, const First &first, const Second &second, const Rest &...rest) {
    detail::reduction_launch<Name, Range, First, Second, Rest...>::run(state_, extent, first, second, rest...);
  }

  template <class Name, int D, class Function>
  void over_groups(const range<D> &groups, const range<D> *size, const Function &function) {
    detail::hierarchical_kernel<callable<Function, group<D>>, D>::template launch<Name>(
        state_, adapt<group<D>>(function), groups, size);
  }

  [[gnu::noinline]] event submit() {
    event made(detail::runtime::event{});
    if (state_.to.properties.has_property<property::queue::enable_profiling>())
      detail::check(detail::runtime::make_timing(made.times_));
    state_.work.times = made.times_;
    if (const auto inspect = __atomic_load_n(&detail::inspect_closure, __ATOMIC_RELAXED);
        inspect != nullptr && state_.work.code != nullptr)
      inspect(state_);
    for (detail::submit_hook *hook = state_.hooks; hook != nullptr; hook = hook->next)
      hook->before(state_);
    detail::check(detail::runtime::submit(*state_.to.native, state_.work, state_.after, made.state_));
    for (detail::submit_hook *hook = state_.hooks; hook != nullptr; hook = hook->next)
      hook->follow(state_, made.state_);
    for (detail::submit_hook *hook = state_.hooks; hook != nullptr; hook = hook->next)
      hook->after(made.state_);
    return made;
  }

  detail::command_group state_;
};

} // namespace sycl
