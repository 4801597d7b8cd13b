// The closures that become kernels. Each calls the program's function, which it keeps in a member called `user`.
#pragma once

#include <sycl/exception.hpp>
#include <sycl/item.hpp>
#include <sycl/nd_item.hpp>

namespace sycl::detail {

template <class Function>
struct single_kernel {
  Function user;

  /// The launch has one work-item. Testing for it lets a proof see that.
  void operator()() const {
    if (__sheath_group_id(0) == 0 && __sheath_local_id(0) == 0)
      user();
  }
};

template <int D>
bool is_within(const id<D> &at, const range<D> &extent) {
  const auto fits = [&](int d) { return d >= D || at[d] < extent[d]; };
  return fits(0) && fits(1) && fits(2);
}

/// The groups may reach beyond the range.
template <class Function, int D>
struct range_kernel {
  Function user;
  range<D> extent;

  void operator()() const {
    const id<D> at = global_id<D>();
    if (is_within(at, extent))
      user(inside::make<item<D>>(at, extent));
  }
};

template <class Function, int D>
struct offset_kernel {
  Function user;
  range<D> extent;
  id<D> offset;

  void operator()() const {
    const id<D> at = global_id<D>();
    if (is_within(at, extent))
      user(inside::make<item<D>>(at + offset, extent, offset));
  }
};

template <class Function, int D>
struct nd_kernel {
  Function user;

  void operator()() const { user(inside::make<nd_item<D>>(std::in_place)); }
};

template <class Function, int D>
struct offset_nd_kernel {
  Function user;
  id<D> offset;

  void operator()() const { user(inside::make<nd_item<D>>(offset)); }
};

template <class Function>
struct with_constants;

/// The type of the program's function in a closure, or void if the kernel is the library's own.
template <class Closure, class = void>
struct function_in : identity<void> {};
template <class Function>
struct without_constants : identity<Function> {};
template <class Function>
struct without_constants<with_constants<Function>> : identity<Function> {};
template <class Closure>
struct function_in<Closure, std::void_t<decltype(Closure::user)>> : without_constants<decltype(Closure::user)> {};

struct unnamed;
/// The function comes first, so that `get_kernel_id` can find a kernel by the start of its name.
template <class Function, class Closure>
struct unnamed_kernel;

template <class Name, class Closure>
using kernel_name = std::conditional_t<std::is_same_v<Name, unnamed>,
                                       unnamed_kernel<typename function_in<Closure>::type, Closure>, Name>;

#ifdef __SYCL_DEVICE_ONLY__
template <class Name, class Closure>
[[clang::sycl_kernel_entry_point(Name)]] void kernel_entry(Closure closure) {
  closure();
}
#endif

/// Makes the device compiler build a kernel, and finds it on the host.
template <class Name, class Closure>
runtime::kernel &kernel_for([[maybe_unused]] const Closure &closure) {
  static_assert(sizeof(Closure) <= runtime::max_payload, "a kernel may capture 4 KiB; pass larger data by pointer");
  static_assert(alignof(Closure) <= runtime::payload_alignment, "a kernel's captures may be aligned to 128 bytes");
  static runtime::kernel found;
#ifdef __SYCL_DEVICE_ONLY__
  kernel_entry<Name>(closure);
#else
  check(runtime::find_kernel(found, __sheath_image, __builtin_sycl_unique_stable_name(Name)));
#endif
  return found;
}

} // namespace sycl::detail
