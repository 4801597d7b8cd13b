// sycl::item: a work-item of a kernel that has no groups.
#pragma once

#include <sycl/range.hpp>

namespace sycl {

template <int Dimensions, bool WithOffset>
class item {
public:
  static constexpr int dimensions = Dimensions;

  item() = delete;

  constexpr id<Dimensions> get_id() const noexcept { return id_; }
  constexpr std::size_t get_id(int dimension) const noexcept { return id_[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return id_[dimension]; }
  constexpr range<Dimensions> get_range() const noexcept { return range_; }
  constexpr std::size_t get_range(int dimension) const noexcept { return range_[dimension]; }
  constexpr id<Dimensions> get_offset() const noexcept { return offset_; }
  constexpr std::size_t get_linear_id() const noexcept { return detail::linear_index(id_ - offset_, range_); }

  constexpr operator item<Dimensions, !WithOffset>() const noexcept {
    return detail::inside::make<item<Dimensions, !WithOffset>>(id_, range_, offset_);
  }
  constexpr operator detail::number_if_1d<Dimensions>() const noexcept { return id_[0]; }

  friend constexpr bool operator==(const item &a, const item &b) {
    return a.id_ == b.id_ && a.range_ == b.range_ && a.offset_ == b.offset_;
  }
  friend constexpr bool operator!=(const item &a, const item &b) { return !(a == b); }

private:
  friend detail::inside;
  constexpr item(id<Dimensions> at, range<Dimensions> extent, id<Dimensions> offset = {})
      : id_(at), range_(extent), offset_(offset) {}

  id<Dimensions> id_;
  range<Dimensions> range_;
  id<Dimensions> offset_;
};

} // namespace sycl
