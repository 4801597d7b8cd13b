// Visits, in row order, the elements of a box within a larger array.
#pragma once

#include <sycl/detail/standard.hpp>
#include <sycl/range.hpp>

namespace sycl::detail {

template <class T, int D>
class element_iterator {
public:
  using value_type = std::remove_const_t<T>;
  using reference = T &;
  using pointer = T *;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  element_iterator() = default;
  element_iterator(T *corner, range<D> box, range<D> whole, difference_type position = 0)
      : corner_(corner), box_(box), whole_(whole), position_(position) {}
  operator std::conditional_t<std::is_const_v<T>, not_a_number, element_iterator<const T, D>>() const {
    return {corner_, box_, whole_, position_};
  }

  T &operator[](difference_type step) const { return corner_[linear_index(index_at(position_ + step, box_), whole_)]; }
  T &operator*() const { return (*this)[0]; }
  T *operator->() const { return &**this; }

  element_iterator &operator+=(difference_type step) {
    position_ += step;
    return *this;
  }
  element_iterator &operator-=(difference_type step) { return *this += -step; }
  element_iterator &operator++() { return *this += 1; }
  element_iterator &operator--() { return *this -= 1; }
  element_iterator operator++(int) { return ++*this - 1; }
  element_iterator operator--(int) { return --*this + 1; }

  friend element_iterator operator+(element_iterator at, difference_type step) { return at += step; }
  friend element_iterator operator+(difference_type step, element_iterator at) { return at += step; }
  friend element_iterator operator-(element_iterator at, difference_type step) { return at -= step; }

#define SHEATH_BY_POSITION(op)                                                                                         \
  friend auto operator op(const element_iterator &a, const element_iterator &b) { return a.position_ op b.position_; }
  SHEATH_BY_POSITION(-)
  SHEATH_BY_POSITION(<)
  SHEATH_BY_POSITION(>)
  SHEATH_BY_POSITION(<=)
  SHEATH_BY_POSITION(>=)
#undef SHEATH_BY_POSITION
  friend bool operator==(const element_iterator &a, const element_iterator &b) { return a - b == 0; }
  friend bool operator!=(const element_iterator &a, const element_iterator &b) { return a - b != 0; }

private:
  T *corner_ = nullptr;
  range<D> box_;
  range<D> whole_;
  difference_type position_ = 0;
};

} // namespace sycl::detail
