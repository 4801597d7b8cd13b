// sycl::nd_item: a work-item of a kernel with groups. Every answer but the offset is a built-in.
#pragma once

#include <sycl/group.hpp>
#include <sycl/sub_group.hpp>

namespace sycl {

template <int Dimensions>
class nd_item : public detail::group_copies<Dimensions> {
public:
  static constexpr int dimensions = Dimensions;

  nd_item() = delete;

  id<Dimensions> get_global_id() const noexcept {
    return has_offset_ ? detail::global_id<Dimensions>() + offset_ : detail::global_id<Dimensions>();
  }
  id<Dimensions> get_local_id() const noexcept { return detail::local_id<Dimensions>(); }
  range<Dimensions> get_global_range() const noexcept { return get_group_range() * get_local_range(); }
  range<Dimensions> get_local_range() const noexcept { return detail::local_size<Dimensions>(); }
  range<Dimensions> get_group_range() const noexcept { return detail::group_count<Dimensions>(); }

  std::size_t get_global_id(int dimension) const noexcept {
    const std::size_t own = detail::global_id<Dimensions>(dimension);
    return has_offset_ ? own + offset_[dimension] : own;
  }
  std::size_t get_local_id(int dimension) const noexcept { return detail::local_id<Dimensions>(dimension); }
  std::size_t get_group(int dimension) const noexcept { return detail::group_id<Dimensions>(dimension); }
  std::size_t get_global_range(int dimension) const noexcept {
    return get_group_range(dimension) * get_local_range(dimension);
  }
  std::size_t get_local_range(int dimension) const noexcept { return detail::local_size<Dimensions>(dimension); }
  std::size_t get_group_range(int dimension) const noexcept { return detail::group_count<Dimensions>(dimension); }

  std::size_t get_global_linear_id() const noexcept {
    return detail::linear_index(detail::global_id<Dimensions>(), get_global_range());
  }
  std::size_t get_local_linear_id() const noexcept { return detail::item_number<Dimensions>(); }
  std::size_t get_group_linear_id() const noexcept { return get_group().get_group_linear_id(); }

  group<Dimensions> get_group() const noexcept { return detail::inside::make<group<Dimensions>>(get_local_range()); }
  sub_group get_sub_group() const noexcept { return detail::this_sub_group<Dimensions>(); }
  id<Dimensions> get_offset() const noexcept { return offset_; }
  nd_range<Dimensions> get_nd_range() const noexcept {
    return detail::inside::make<nd_range<Dimensions>>(std::in_place, get_global_range(), get_local_range(), offset_);
  }

  // From SYCL 1.2.1.
  void barrier(access::fence_space fences = access::fence_space::global_and_local) const {
    __sheath_barrier(static_cast<unsigned>(fences));
  }

  /// A work-item sees only itself.
  friend bool operator==(const nd_item & /*a*/, const nd_item & /*b*/) { return true; }
  friend bool operator!=(const nd_item &a, const nd_item &b) { return !(a == b); }

private:
  friend detail::inside;
  explicit nd_item(std::in_place_t /*tag*/) {}
  explicit nd_item(id<Dimensions> offset) : offset_(offset), has_offset_(true) {}

  id<Dimensions> offset_ = detail::each_dimension<id<Dimensions>>([](int) { return 0; }); // `{}` would be a loop
  bool has_offset_ = false; ///< a constant in each kernel, so that most have no sum
};

} // namespace sycl
