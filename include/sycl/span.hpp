// sycl::span. It is the standard library's where the language has one.
#pragma once

#include <sycl/detail/standard.hpp>

#if __cplusplus >= 202002L
#include <span>

namespace sycl {
using std::dynamic_extent;
using std::span;
} // namespace sycl

#else

namespace sycl {

inline constexpr std::size_t dynamic_extent = SIZE_MAX;

template <class T, std::size_t Extent = dynamic_extent>
class span {
public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using iterator = T *;
  static constexpr std::size_t extent = Extent;

  constexpr span() noexcept = default;
  constexpr span(T *first, std::size_t count) : data_(first), size_(count) {}
  template <class End, class = std::enable_if_t<std::is_pointer_v<End>>>
  constexpr span(T *first, End last) : span(first, last - first) {}
  template <class Range,
            class = std::enable_if_t<std::is_convertible_v<decltype(std::data(std::declval<Range &>())), T *>>>
  constexpr span(Range &&all) : span(std::data(all), std::size(all)) {}

  constexpr T *data() const noexcept { return data_; }
  constexpr std::size_t size() const noexcept { return size_; }
  constexpr std::size_t size_bytes() const noexcept { return size_ * sizeof(T); }
  constexpr bool empty() const noexcept { return size_ == 0; }
  constexpr T &operator[](std::size_t index) const { return data_[index]; }
  constexpr T &front() const { return data_[0]; }
  constexpr T &back() const { return data_[size_ - 1]; }
  constexpr T *begin() const noexcept { return data_; }
  constexpr T *end() const noexcept { return data_ + size_; }
  constexpr span<T> first(std::size_t count) const { return {data_, count}; }
  constexpr span<T> last(std::size_t count) const { return {end() - count, count}; }
  constexpr span<T> subspan(std::size_t offset, std::size_t count = dynamic_extent) const {
    return {data_ + offset, count == dynamic_extent ? size_ - offset : count};
  }

private:
  T *data_ = nullptr;
  std::size_t size_ = 0;
};

template <class T, std::size_t N>
span(T (&)[N]) -> span<T, N>;
template <class Range>
span(Range &&) -> span<std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))>>;

} // namespace sycl

#endif
