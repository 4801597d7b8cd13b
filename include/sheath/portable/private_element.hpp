// Buffers that a fused kernel keeps out of memory.
// Provides: private_element elements
#ifndef SHEATH_PRIVATE_ELEMENT_HPP
#define SHEATH_PRIVATE_ELEMENT_HPP

#include "core.hpp"

#include <type_traits>

namespace sheath {

/// Stands for a buffer of which a work-item was proved to use just one element, whatever the index looks like.
template <class T>
struct private_element {
  T value{};

  T &operator*() { return value; }
  template <class Index>
  T &operator[](const Index &) {
    return value;
  }
};

/// A parameter that takes a pointer into a buffer, or a private element in its place.
template <class T>
class elements {
public:
  elements(T *buffer) : first_(buffer), is_private_(false) {}
  template <class Pointer, std::enable_if_t<std::is_class_v<Pointer> && std::is_convertible_v<Pointer, T *>, int> = 0>
  elements(const Pointer &buffer) : first_(buffer), is_private_(false) {}
  elements(private_element<std::remove_const_t<T>> &own) : first_(&own.value), is_private_(true) {}
  template <class Writable, std::enable_if_t<std::is_same_v<const Writable, T>, int> = 0>
  elements(const elements<Writable> &other) : first_(other.first_), is_private_(other.is_private_) {}

  T &operator*() const { return *first_; }
  template <class Index>
  T &operator[](const Index &index) const {
    if (is_private_)
      return *first_;
    return first_[index];
  }

private:
  template <class>
  friend class elements;

  T *first_;
  bool is_private_;
};

} // namespace sheath

#endif
