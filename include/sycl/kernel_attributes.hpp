// Kernel attributes. The compiler accepts them and drops them, so what needs checking is checked in their arguments.
#pragma once

#include <sheath/abi/launch.hpp>

namespace sycl::detail {

template <std::size_t Size>
struct required_sub_group {
  static_assert(Size == sheath::abi::sub_group_size,
                "every device has sub-groups of 32 work-items, and of no other size");
  static constexpr std::size_t size = Size;
};

} // namespace sycl::detail

#define reqd_sub_group_size(...) reqd_sub_group_size(::sycl::detail::required_sub_group<(__VA_ARGS__)>::size)
