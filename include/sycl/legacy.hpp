// Names from SYCL 1.2.1 and OpenCL that existing code still uses.
#pragma once

#include <sycl/properties.hpp>
#include <sycl/vec.hpp>

#include <memory>

#define CL_SYCL_LANGUAGE_VERSION SYCL_LANGUAGE_VERSION

namespace sycl {

template <class T, class Allocator = std::allocator<T>>
using vector_class = std::vector<T, Allocator>;
using string_class = std::string;
template <class Signature>
using function_class = std::function<Signature>;
using mutex_class = std::mutex;
template <class T, class Deleter = std::default_delete<T>>
using unique_ptr_class = std::unique_ptr<T, Deleter>;
template <class T>
using shared_ptr_class = std::shared_ptr<T>;
template <class T>
using weak_ptr_class = std::weak_ptr<T>;
template <class T>
using hash_class = std::hash<T>;
using exception_ptr_class = std::exception_ptr;

namespace property {
using noinit = no_init;
} // namespace property
inline constexpr property::no_init noinit{};

#define SHEATH_OPENCL_NAMES(name, T)                                                                                   \
  namespace opencl {                                                                                                   \
  using cl_##name = T;                                                                                                 \
  }                                                                                                                    \
  using cl_##name = T;                                                                                                 \
  using cl_##name##2 = vec<T, 2>;                                                                                      \
  using cl_##name##3 = vec<T, 3>;                                                                                      \
  using cl_##name##4 = vec<T, 4>;                                                                                      \
  using cl_##name##8 = vec<T, 8>;                                                                                      \
  using cl_##name##16 = vec<T, 16>
SHEATH_OPENCL_NAMES(bool, bool);
SHEATH_OPENCL_NAMES(char, std::int8_t);
SHEATH_OPENCL_NAMES(uchar, std::uint8_t);
SHEATH_OPENCL_NAMES(short, std::int16_t);
SHEATH_OPENCL_NAMES(ushort, std::uint16_t);
SHEATH_OPENCL_NAMES(int, std::int32_t);
SHEATH_OPENCL_NAMES(uint, std::uint32_t);
SHEATH_OPENCL_NAMES(long, std::int64_t);
SHEATH_OPENCL_NAMES(ulong, std::uint64_t);
SHEATH_OPENCL_NAMES(half, half);
SHEATH_OPENCL_NAMES(float, float);
SHEATH_OPENCL_NAMES(double, double);
#undef SHEATH_OPENCL_NAMES

} // namespace sycl
