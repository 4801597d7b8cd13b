// Kernels as values. A pointer to a kernel keeps its original type, and leads to the code that submits the kernel.
// Provides: kernel_value launch_through launch_kernel
#ifndef SHEATH_KERNEL_POINTERS_HPP
#define SHEATH_KERNEL_POINTERS_HPP

#include "capture.hpp"

#include <map>
#include <tuple>

namespace sheath {
namespace portable {

using bound_kernel = std::function<void(const launch &)>;

/// Copies the arguments that an array points to.
using kernel_binder = std::function<bound_kernel(void *const *)>;

/// Guarded by the queues' lock, and like them never destroyed.
inline std::map<const void *, kernel_binder> &all_kernels() {
  static auto *const all = new std::map<const void *, kernel_binder>;
  return *all;
}

/// Empty if the pointer is no kernel's.
inline bound_kernel bind_kernel(const void *kernel, void *const *arguments) {
  const std::lock_guard<std::mutex> guard(all_queues().lock);
  const auto found = all_kernels().find(kernel);
  return found == all_kernels().end() ? nullptr : found->second(arguments);
}

/// Only its address and its type are of use.
template <auto Kernel, class... Parameters>
void stand_in(Parameters...) {
  fail("a kernel was called instead of launched");
}

template <auto Kernel, std::size_t Added, class Submit, class... All, std::size_t... Index>
auto &register_kernel(Submit submit, void (*)(All...), std::index_sequence<Index...>) {
  using all = std::tuple<All...>;
  auto &identity = stand_in<Kernel, std::tuple_element_t<Added + Index, all>...>;
  const std::lock_guard<std::mutex> guard(all_queues().lock);
  all_kernels().try_emplace(reinterpret_cast<const void *>(&identity), [submit]([[maybe_unused]] void *const *given) {
    return [submit, values = std::make_tuple(*static_cast<const std::tuple_element_t<Added + Index, all> *>(
                        given[Index])...)](const launch &where) { submit(where, std::get<Index>(values)...); };
  });
  return identity;
}

template <class... All>
constexpr std::size_t count_parameters(void (*)(All...)) {
  return sizeof...(All);
}

} // namespace portable

/// A function that stands for `Kernel`, and lacks its first `Added` parameters. `submit` takes a `launch` and the rest.
template <auto Kernel, std::size_t Added, class Submit>
auto &kernel_value(Submit submit) {
  return portable::register_kernel<Kernel, Added>(
      submit, decltype(Kernel)(), std::make_index_sequence<portable::count_parameters(decltype(Kernel)()) - Added>());
}

template <class Kernel>
error_code launch_kernel(Kernel *kernel, dim3 grid, dim3 block, void *const *arguments, std::size_t bytes = 0,
                         stream queue = nullptr) {
  const portable::bound_kernel submit = portable::bind_kernel(reinterpret_cast<const void *>(kernel), arguments);
  if (submit == nullptr)
    return portable::failed(invalid_function);
  if (geometry(grid, block).get_global_range().size() == 0)
    return invalid_configuration;
  enqueue(grid, block, bytes, queue, submit);
  return success;
}

/// The result takes the kernel's arguments, and launches it.
template <class... Parameters>
auto launch_through(void (*kernel)(Parameters...), dim3 grid, dim3 block, std::size_t bytes = 0,
                    stream queue = nullptr) {
  return [=](Parameters... arguments) {
    void *const addresses[] = {static_cast<void *>(std::addressof(arguments))..., nullptr};
    launch_kernel(kernel, grid, block, addresses, bytes, queue);
  };
}

} // namespace sheath

#endif
