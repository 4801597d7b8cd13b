// What code from SYCLomatic took from its helper library.
// Provides: shape event_pointer default_device new_stream device_array array_view SHEATH_TRANSLATED_LEVEL
#ifndef SHEATH_TRANSLATED_HPP
#define SHEATH_TRANSLATED_HPP

#include "geometry.hpp"
#include "memory.hpp"

#include <initializer_list>

#define SHEATH_TRANSLATED_LEVEL 900

namespace sheath {

using event_pointer = sycl::event *;

/// A `dim3` that converts to and from a range.
struct shape : dim3 {
  using dim3::dim3;
  shape(const sycl::range<3> &extents) : dim3(portable::fastest_first(extents)) {}

  operator sycl::range<3>() const { return {z, y, x}; }
  friend shape operator*(const shape &a, const shape &b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
};

inline const sycl::device &default_device() { return portable::all_queues().device; }

/// An in-order queue that is independent of the default one.
inline stream new_stream() {
  stream made = nullptr;
  require(create_stream(&made, 1));
  return made;
}

/// Rows of a two-dimensional `device_array`.
template <class T>
struct array_view {
  T *elements;
  std::size_t row_length;

  T *operator[](std::size_t row) const { return elements + row * row_length; }
};

/// A global variable of up to two dimensions on the device. It starts with the values given, and zeros after them.
template <class T, int Dimensions>
class device_array {
  static_assert(Dimensions <= 2, "make this array flat");
  using element = std::remove_const_t<T>;

public:
  device_array() : device_array(1, 1, nullptr, 0) {}
  explicit device_array(std::conditional_t<Dimensions == 0, element, std::size_t> given) : device_array(make(given)) {}
  device_array(std::size_t rows, std::size_t row_length) : device_array(rows, row_length, nullptr, 0) {}
  device_array(sycl::range<1> length, std::initializer_list<element> values)
      : device_array(1, length[0], values.begin(), values.size()) {}
  device_array(sycl::range<2> extents, std::initializer_list<std::initializer_list<element>> rows)
      : device_array(extents[0], extents[1]) {
    element *next = buffer_.ptr;
    for (const auto &row : rows)
      default_queue().memcpy(std::exchange(next, next + row_length_), row.begin(), row.size() * sizeof(T)).wait();
  }

  void init() {}
  void init(const sycl::queue &) {}
  element *get_ptr() { return buffer_.ptr; }
  element *get_ptr(const sycl::queue &) { return buffer_.ptr; }
  std::size_t get_size() const { return buffer_.size * sizeof(T); }
  array_view<T> get_access(sycl::handler &) { return {buffer_.ptr, row_length_}; }

private:
  device_array(std::size_t rows, std::size_t row_length, const element *values, std::size_t count)
      : row_length_(row_length) {
    require(allocate_device(buffer_, rows * row_length));
    default_queue().memset(buffer_.ptr, 0, get_size()).wait();
    if (count != 0)
      default_queue().memcpy(buffer_.ptr, values, count * sizeof(T)).wait();
  }

  template <class Given>
  static device_array make(const Given &given) {
    if constexpr (Dimensions == 0)
      return device_array(1, 1, &given, 1);
    else
      return device_array(1, given, nullptr, 0);
  }

  USMBuffer<element> buffer_{};
  std::size_t row_length_;
};

} // namespace sheath

#endif
