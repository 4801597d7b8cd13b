// The native types of each back end. They are only named here, so that no program needs OpenCL's or CUDA's headers.
#pragma once

#include <sheath/native.hpp>
#include <sycl/access.hpp>
#include <sycl/aspect.hpp>
#include <sycl/exception.hpp>

// NOLINTBEGIN(readability-identifier-naming): the names are Khronos's and NVIDIA's
struct _cl_platform_id;
struct _cl_device_id;
struct _cl_context;
struct _cl_command_queue;
struct _cl_event;
struct _cl_mem;
struct _cl_kernel;
struct _cl_sampler;
struct CUctx_st;
struct CUstream_st;
// NOLINTEND(readability-identifier-naming)

namespace sycl {

class event;

namespace detail {

template <class Input, class Returned = Input>
struct native_types {
  using input = Input;
  using returned = Returned;
};

template <backend Backend, class Object>
struct native_of;
// clang-format off
template <> struct native_of<backend::opencl, platform> : native_types<_cl_platform_id *> {};
template <> struct native_of<backend::opencl, device> : native_types<_cl_device_id *> {};
template <> struct native_of<backend::opencl, context> : native_types<_cl_context *> {};
template <> struct native_of<backend::opencl, queue> : native_types<_cl_command_queue *> {};
template <> struct native_of<backend::opencl, kernel> : native_types<_cl_kernel *> {};
template <> struct native_of<backend::opencl, event> : native_types<_cl_event *, std::vector<_cl_event *>> {};
template <class T, int D, class Allocator>
struct native_of<backend::opencl, buffer<T, D, Allocator>> : native_types<_cl_mem *, std::vector<_cl_mem *>> {};
template <> struct native_of<backend::ext_sheath_cuda, device> : native_types<int> {};
template <> struct native_of<backend::ext_sheath_cuda, context> : native_types<CUctx_st *> {};
template <> struct native_of<backend::ext_sheath_cuda, queue> : native_types<CUstream_st *> {};
template <class T, int D, class Allocator>
struct native_of<backend::ext_sheath_cuda, buffer<T, D, Allocator>> : native_types<T *> {};
// clang-format on

/// For the constructors of SYCL 1.2.1, which also take wrappers that convert to a handle.
template <class Given, class Native>
using when_handle = when<std::is_convertible_v<const Given &, Native *> && !std::is_null_pointer_v<Given>>;

/// Defined with the functions of interoperability. The parameter only delays the look-up until they are.
template <class Later>
struct opencl_objects;

template <backend Backend>
void expect_backend(backend found) {
  if (found != Backend)
    raise(errc::backend_mismatch, "the object belongs to another back end than the one that was named");
}

template <backend Backend>
auto native_device(runtime::device &of) {
  if constexpr (Backend == backend::opencl)
    return static_cast<_cl_device_id *>(runtime::opencl::device_id(of));
  else
    return static_cast<int>(runtime::info_of(of).index);
}

template <backend Backend>
auto native_context(runtime::device &of) {
  void *handle = nullptr;
  check(runtime::native_context(of, handle));
  return static_cast<typename native_of<Backend, context>::returned>(handle);
}

/// For a range of a device's copy of a buffer.
template <backend Backend, class T>
auto native_memory(runtime::device &on, void *start, std::size_t bytes) {
  if constexpr (Backend == backend::opencl) {
    void *handle = nullptr;
    check(runtime::opencl::memory_object(on, start, bytes, handle));
    return std::vector<_cl_mem *>{static_cast<_cl_mem *>(handle)};
  } else {
    return static_cast<T *>(start);
  }
}

} // namespace detail

template <backend Backend>
class backend_traits {
public:
  template <class Object>
  using input_type = typename detail::native_of<Backend, Object>::input;
  template <class Object>
  using return_type = typename detail::native_of<Backend, Object>::returned;
};

template <backend Backend, class Object>
using backend_input_t = typename backend_traits<Backend>::template input_type<Object>;
template <backend Backend, class Object>
using backend_return_t = typename backend_traits<Backend>::template return_type<Object>;

} // namespace sycl

/// SYCL 1.2.1's `get`, for a class with one handle in OpenCL.
#define SHEATH_SYCL_OPENCL_GET                                                                                         \
  template <class Later = void>                                                                                        \
  auto get() const {                                                                                                   \
    return detail::opencl_objects<Later>::get(*this);                                                                  \
  }
