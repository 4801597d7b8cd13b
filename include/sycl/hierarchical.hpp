// Hierarchical parallelism. The source reads as if one work-item ran a whole group, with `parallel_for_work_item` as a
// loop. The compiler spreads it over the group's work-items.
#pragma once

#include <sheath/abi/hierarchy.hpp>
#include <sycl/detail/command_group.hpp>
#include <sycl/h_item.hpp>

#include <new>

namespace sycl {
namespace detail {

using sheath::abi::group_form;

/// A GPU's groups may be no deeper than this along their slowest axis. Deeper ones are launched as one row.
inline constexpr std::size_t deepest_group = 64;

/// Visits the ids `first + step * n` that lie within `extent`.
template <int D, class Visit, class... Outer>
void for_each_id(const id<D> &first, const range<D> &step, const range<D> &extent, const Visit &visit, Outer... outer) {
  constexpr int d = sizeof...(Outer);
  if constexpr (d == D)
    visit(id<D>(outer...));
  else
    for (std::size_t i = first[d]; i < extent[d]; i += step[d])
      for_each_id(first, step, extent, visit, outer..., i);
}

template <int D>
range<D> range_of_one() {
  return each_dimension<range<D>>([](int) { return 1; });
}

/// The id of this work-item in a group that is spread.
template <int D>
id<D> physical_id([[maybe_unused]] const range<D> &size) {
  if constexpr (D == 1) {
    return {__sheath_launched_id(0)};
  } else if constexpr (D == 2) {
    return {__sheath_launched_id(1), __sheath_launched_id(0)};
  } else {
    if (__sheath_group_form() != group_form::exact)
      if (size[0] > deepest_group)
        return index_at(__sheath_launched_id(0), size);
    return {__sheath_launched_id(2), __sheath_launched_id(1), __sheath_launched_id(0)};
  }
}

/// The variables of `body` are a work-item's own, because they begin to live between the marks.
template <class Body>
void as_work_items(const Body &body) {
  __sheath_mark_begin();
  body();
  __sheath_mark_end();
}

/// A function of triSYCL's takes the local item.
template <class Function, int D>
void call_with_item(const Function &function, const h_item<D> &own) {
  if constexpr (std::is_invocable_v<const Function &, h_item<D>>)
    function(h_item<D>(own));
  else
    function(item<D>(own.get_logical_local()));
}

template <class Function, int D>
struct hierarchical_kernel {
  Function user;
  range<D> size;

  void operator()() const {
    __sheath_mark_size(0, size[D - 1]);
    if constexpr (D > 1)
      __sheath_mark_size(1, size[D - 2]);
    if constexpr (D > 2)
      __sheath_mark_size(2, size[D - 3]);
    if (__sheath_group_form() == group_form::serial)
      if (!is_first_launched())
        return;
    user(inside::make<group<D>>(size));
  }

  /// `size` may be null.
  template <class Name>
  static void launch(command_group &to, const Function &user, const range<D> &groups, const range<D> *size) {
    const auto usual = [](int d) { return sheath::abi::usual_group_size(D, D - 1 - d); };
    const range<D> logical = size != nullptr ? *size : each_dimension<range<D>>(usual);
    const auto is_too_long = [&](int d) { return d < D && logical[d] > sheath::abi::max_group_size; };
    const bool fits = !is_too_long(0) && !is_too_long(1) && !is_too_long(2) &&
                      logical.size() <= sheath::abi::max_group_size && (logical.size() != 0 || groups.size() == 0);
    range<D> launched = logical;
    if (D == 3 && logical[0] > deepest_group) {
      launched = range_of_one<D>();
      launched[D - 1] = logical.size();
    }
    to.launch<Name>(hierarchical_kernel{user, logical}, fits ? groups * launched : range<D>(), &launched);
    if (!fits) // only now, since a required size that the device lacks has another code
      to.refuse_launch(errc::nd_range, "a work-group must have from 1 to 1024 work-items");
    to.check_required_group(logical);
  }

private:
  static bool is_first_launched() {
    return __sheath_launched_id(0) == 0 && (D < 2 || __sheath_launched_id(1) == 0) &&
           (D < 3 || __sheath_launched_id(2) == 0);
  }
};

} // namespace detail

template <class T, int Dimensions = 1>
class private_memory {
  /// Each work-item then constructs its own element, which lets that stay in registers.
  static constexpr bool is_made_by_items = std::is_trivially_destructible_v<T>;

  struct element {
    T value;
  };

public:
  private_memory([[maybe_unused]] const group<Dimensions> &own) {
    if constexpr (is_made_by_items && !std::is_trivially_default_constructible_v<T>)
      own.parallel_for_work_item([&](const h_item<Dimensions> &each) { new (&element_of(each)) element; });
  }

  T &operator()(const h_item<Dimensions> &of) { return element_of(of).value; }

private:
  element &element_of(const h_item<Dimensions> &of) {
    element *own = reinterpret_cast<element *>(&elements_) + of.get_physical_local().get_linear_id();
    __sheath_mark_own(own, sizeof(T));
    return *own;
  }

  struct bytes {
    alignas(T) unsigned char all[sizeof(T) * sheath::abi::max_group_size];
  };
  std::conditional_t<is_made_by_items, bytes, element[sheath::abi::max_group_size]> elements_;
};

template <int Dimensions>
template <class Function>
void group<Dimensions>::parallel_for_work_item(const Function &function) const {
  const auto run = [&](id_type at) {
    detail::call_with_item(function, detail::inside::make<h_item<Dimensions>>(*this, at, at, size_));
  };
  detail::as_work_items([&] {
    if (__sheath_group_form() == detail::group_form::serial)
      detail::for_each_id(id_type(), detail::range_of_one<Dimensions>(), size_, run);
    else
      run(detail::physical_id(size_));
  });
}

template <int Dimensions>
template <class Function>
void group<Dimensions>::parallel_for_work_item(range_type logical, const Function &function) const {
  const auto run = [&](id_type physical, id_type at) {
    detail::call_with_item(function, detail::inside::make<h_item<Dimensions>>(*this, physical, at, logical));
  };
  detail::as_work_items([&] {
    if (__sheath_group_form() == detail::group_form::serial)
      return detail::for_each_id(id_type(), detail::range_of_one<Dimensions>(), logical,
                                 [&](id_type at) { run(at % size_, at); });
    const id_type physical = detail::physical_id(size_);
    detail::for_each_id(physical, size_, logical, [&](id_type at) { run(physical, at); });
  });
}

} // namespace sycl
