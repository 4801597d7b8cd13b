// The work-item, for code that cannot be given it as a parameter. SYCL 2020 has this only as an extension.
// Provides: current_item
#ifndef SHEATH_CURRENT_ITEM_HPP
#define SHEATH_CURRENT_ITEM_HPP

#include "core.hpp"

namespace sheath {

/// An object of this class at namespace scope stands for the parameter in the functions that lack one.
struct current_item {
  static sycl::nd_item<3> get() {
#if defined(__SHEATH__)
    return sycl::detail::inside::make<sycl::nd_item<3>>(std::in_place);
#elif defined(SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES)
    return sycl::ext::oneapi::this_work_item::get_nd_item<3>();
#else
    return sycl::khr::this_nd_item<3>();
#endif
  }

  operator sycl::nd_item<3>() const { return get(); }
  static sycl::group<3> get_group() { return get().get_group(); }
  static std::size_t get_group(int dimension) { return get().get_group(dimension); }
  static std::size_t get_group_range(int dimension) { return get().get_group_range(dimension); }
  static std::size_t get_local_id(int dimension) { return get().get_local_id(dimension); }
  static std::size_t get_local_range(int dimension) { return get().get_local_range(dimension); }
};

} // namespace sheath

#endif
