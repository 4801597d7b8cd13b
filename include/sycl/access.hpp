// How, and from where, an accessor reaches its buffer.
#pragma once

#include <sycl/detail/standard.hpp>
#include <sycl/memory_model.hpp>

namespace sycl {

enum class access_mode { read, write, read_write, discard_write, discard_read_write, atomic };
enum class target {
  device,
  host_task,
  constant_buffer,
  local,
  host_buffer,
  pipe,
  blocking_pipe,
  image,
  host_image,
  image_array,
  global_buffer = device
};

namespace access {
using mode = access_mode;
using sycl::target;
enum class placeholder { false_t, true_t };
} // namespace access

template <access_mode Mode, target Target = target::device>
struct mode_tag_t {
  explicit mode_tag_t() = default;
};

inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_tag_t<access_mode::read, target::host_task> read_only_host_task{};
inline constexpr mode_tag_t<access_mode::write, target::host_task> write_only_host_task{};
inline constexpr mode_tag_t<access_mode::read_write, target::host_task> read_write_host_task{};

namespace detail {
template <class T>
inline constexpr access_mode default_mode = std::is_const_v<T> ? access_mode::read : access_mode::read_write;
} // namespace detail

template <class T, int Dimensions = 1, access_mode Mode = detail::default_mode<T>, target Target = target::device,
          access::placeholder IsPlaceholder = access::placeholder::false_t>
class accessor;
template <class T, int Dimensions = 1, access_mode Mode = detail::default_mode<T>>
class host_accessor;

template <class T>
using buffer_allocator = std::allocator<T>;
template <class T, int Dimensions = 1, class Allocator = buffer_allocator<std::remove_const_t<T>>>
class buffer;

} // namespace sycl
