// A kernel with reductions is two launches. In the first each group leaves its partial results in scratch memory, and
// in the second one group combines them. No atomics are involved, so a device gives the same bits on every run.
#pragma once

#include <sycl/detail/scratch.hpp>
#include <sycl/group_algorithms.hpp>
#include <sycl/reduction.hpp>

namespace sycl::detail {

template <std::size_t Index, class T>
struct tuple_part {
  T part;
};
template <class Indices, class... T>
struct indexed_tuple;
template <std::size_t... Index, class... T>
struct indexed_tuple<std::index_sequence<Index...>, T...> : tuple_part<Index, T>... {
  template <class Function>
  void apply(const Function &function) const {
    function(tuple_part<Index, T>::part...);
  }
  template <class Function>
  void apply(const Function &function) {
    function(tuple_part<Index, T>::part...);
  }
};

/// Unlike std::tuple, it is trivially copyable.
template <class... T>
using plain_tuple = indexed_tuple<std::index_sequence_for<T...>, T...>;

/// Calls `visit(i)` for each element of a reduction; for a single one without a loop.
template <class Variable, class Visit>
void for_each_element(const Visit &visit) {
  if constexpr (Variable::extent == 0)
    visit(0);
  else
    for (std::size_t i = 0; i < Variable::count; ++i)
      visit(i);
}

template <class Variable>
using reducer_for =
    reducer<typename Variable::value_type, typename Variable::operation_type, Variable::extent != 0, Variable>;

template <int D, class Body>
void with_reducers(const group<D> & /*own*/, const Body &body) {
  body();
}

/// Calls `body` with a reducer for each variable, and then stores the group's results.
template <int D, class Body, class Variable, class... Rest>
void with_reducers(const group<D> &own, const Body &body, const Variable &variable, const Rest &...rest) {
  using partial_type = typename Variable::partial_type;
  union storage {
    storage() {} // NOLINT(modernize-use-equals-default): the element type may have no default constructor
    partial_type of[Variable::count];
  } mine;
  for_each_element<Variable>([&](std::size_t i) { mine.of[i] = variable.nothing; });

  auto first = inside::make<reducer_for<Variable>>(variable, +mine.of);
  with_reducers(own, [&](auto &...others) { body(first, others...); }, rest...);

  for_each_element<Variable>([&](std::size_t i) {
    const partial_type total = reduce_over_group(own, mine.of[i], variable);
    if (own.leader())
      variable.partials[own.get_group_linear_id() * Variable::count + i] = total;
  });
}

template <class Function, int D, class... Variables>
struct nd_reduction_kernel {
  Function user;
  plain_tuple<Variables...> variables;

  void operator()() const {
    const auto item = inside::make<nd_item<D>>(std::in_place);
    variables.apply([&](const auto &...each) {
      with_reducers(item.get_group(), [&](auto &...reducers) { user(item, reducers...); }, each...);
    });
  }
};

/// A group starts `spacing` items after the one before, and goes on in steps of `step` for `reach` items.
template <class Function, int D, class... Variables>
struct range_reduction_kernel {
  Function user;
  plain_tuple<Variables...> variables;
  range<D> extent;
  std::size_t spacing;
  std::size_t step;
  std::size_t reach;

  void operator()() const {
    const auto run_share = [&](auto &...reducers) {
      const auto run = [&](std::size_t at) { user(inside::make<item<D>>(index_at(at, extent), extent), reducers...); };
      const std::size_t first = group_id<1>(0) * spacing;
      const std::size_t end = __builtin_elementwise_min(first + reach, extent.size());
      std::size_t at = first + local_id<1>(0);
      // With no test between them, the loads of four items are under way at once. The first test is for proofs.
      for (; at < end && at + 3 * step < end; at += 4 * step)
        for (std::size_t number = 0; number < 4; ++number)
          run(at + number * step);
      for (; at < end; at += step)
        run(at);
    };
    variables.apply(
        [&](const auto &...each) { with_reducers(inside::make<group<1>>(local_size<1>()), run_share, each...); });
  }
};

template <class... Variables>
struct finish_reduction_kernel {
  plain_tuple<Variables...> variables;
  std::size_t groups;

  void operator()() const {
    if (group_id<1>(0) == 0)
      variables.apply([&](const auto &...each) { (finish(each), ...); });
  }

  template <class Variable>
  void finish(const Variable &variable) const {
    const auto own = inside::make<group<1>>(local_size<1>());
    for_each_element<Variable>([&](std::size_t i) {
      auto total = variable.nothing;
      for (std::size_t from = local_id<1>(0); from < groups; from += local_size<1>(0))
        total = variable(total, variable.partials[from * Variable::count + i]);
      total = reduce_over_group(own, total, variable);
      if (own.leader())
        variable.target[i] = (variable.keeps_old_value ? variable({variable.target[i]}, total) : total).value;
    });
  }
};

/// Follows the group's command with the second launch.
struct reduction_ending final : scratch_user {
  explicit reduction_ending(queue_state &owner) : scratch_user(owner), second(owner) {}
  void follow(command_group &group, runtime::event &last) override { group.submit_after(second.work, last); }

  command_group second;
};

template <class Name, class Range, class... Rest>
struct reduction_launch {
  static void run(command_group &group, Range extent, const Rest &...rest) {
    rotate<sizeof...(Rest) - 1>(group, extent, rest...);
  }

private:
  /// The program's function, wrapped if it takes a `kernel_handler` after its reducers.
  template <class... Variables, class Function>
  static decltype(auto) adapt(command_group &group, const Function &function) {
    constexpr int D = Range::dimensions;
    using own = std::conditional_t<std::is_same_v<Range, range<D>>, item<D>, nd_item<D>>;
    if constexpr (can_call<void, const Function &, own, reducer_for<Variables> &...>)
      return function;
    else
      return with_constants<Function>(group, function);
  }

  /// Moves the kernel, which is the last argument, to the front.
  template <std::size_t Left, class First, class... Others>
  static void rotate(command_group &group, Range extent, const First &first, const Others &...others) {
    if constexpr (Left == 0)
      launch(group, extent, adapt<Others...>(group, first), others...);
    else
      rotate<Left - 1>(group, extent, others..., first);
  }

  /// The size of the groups that the runtime chooses. On the CPU one sub-group makes a plain vector loop.
  static std::size_t group_size(const command_group &group) {
    return group.to.on.is_cpu() ? sheath::abi::sub_group_size : 256;
  }

  template <class... Variables>
  static plain_tuple<Variables...> add_ending(command_group &group, std::size_t groups, Variables... variables) {
    const auto bytes_for = [&](auto &each) { return (groups * each.count * sizeof(*each.partials) / 256 + 1) * 256; };
    auto *ending = new reduction_ending(group.to);
    group.add(ending);
    char *next = ending->borrow((bytes_for(variables) + ...));
    ((variables.partials =
          reinterpret_cast<decltype(variables.partials)>(std::exchange(next, next + bytes_for(variables)))),
     ...);
    const range<1> size = group_size(group);
    ending->second.launch<unnamed>(finish_reduction_kernel<Variables...>{{{variables}...}, groups}, size, &size);
    return {{variables}...};
  }

  template <int D, class Function, class... Variables>
  static void launch(command_group &group, nd_range<D> extent, const Function &function,
                     const Variables &...variables) {
    refuse_offset(extent);
    const range<D> local = extent.get_local_range();
    const std::size_t groups = local.size() != 0 ? extent.get_group_range().size() : 0;
    group.launch<Name>(
        nd_reduction_kernel<Function, D, Variables...>{function, add_ending(group, groups, variables...)},
        extent.get_global_range(), &local);
  }

  template <int D, class Function, class... Variables>
  static void launch(command_group &group, range<D> extent, const Function &function, const Variables &...variables) {
    group.refuse_local_memory();
    const range<1> size = group_size(group);
    const std::size_t most_groups =
        std::size_t{runtime::info_of(group.to.native_device()).compute_units} * (group.to.on.is_cpu() ? 16 : 4);
    const std::size_t share = (extent.size() / (most_groups * size[0]) + 1) * size[0];
    const std::size_t groups = (extent.size() + share - 1) / share;
    // A core is quickest on a stretch of its own, and a GPU when all its groups move along together.
    const bool stays_apart = group.to.on.is_cpu();
    group.launch<Name>(
        range_reduction_kernel<Function, D, Variables...>{
            function, add_ending(group, groups, variables...), extent, stays_apart ? share : size[0],
            stays_apart ? size[0] : size[0] * groups, stays_apart ? share : extent.size()},
        size * groups, &size);
  }
};

} // namespace sycl::detail
