// sycl::h_item: a work-item of a `parallel_for_work_item`.
#pragma once

#include <sycl/group.hpp>
#include <sycl/item.hpp>

namespace sycl {

template <int Dimensions>
class h_item {
  using plain_item = item<Dimensions, false>;

public:
  static constexpr int dimensions = Dimensions;

  h_item() = delete;

  plain_item get_global() const noexcept { return global_; }
  plain_item get_local() const noexcept { return logical_; }
  plain_item get_logical_local() const noexcept { return logical_; }
  plain_item get_physical_local() const noexcept { return physical_; }

#define SHEATH_ITEM_QUERIES(name, member)                                                                              \
  id<Dimensions> get_##name##_id() const noexcept { return member.get_id(); }                                          \
  std::size_t get_##name##_id(int dimension) const noexcept { return member.get_id(dimension); }                       \
  range<Dimensions> get_##name##_range() const noexcept { return member.get_range(); }                                 \
  std::size_t get_##name##_range(int dimension) const noexcept { return member.get_range(dimension); }
  SHEATH_ITEM_QUERIES(global, global_)
  SHEATH_ITEM_QUERIES(local, logical_)
  SHEATH_ITEM_QUERIES(logical_local, logical_)
  SHEATH_ITEM_QUERIES(physical_local, physical_)
#undef SHEATH_ITEM_QUERIES

  friend bool operator==(const h_item &a, const h_item &b) {
    return a.global_ == b.global_ && a.logical_ == b.logical_;
  }
  friend bool operator!=(const h_item &a, const h_item &b) { return !(a == b); }

private:
  friend detail::inside;
  h_item(const group<Dimensions> &own, id<Dimensions> physical, id<Dimensions> logical, range<Dimensions> logical_range)
      : global_(detail::inside::make<plain_item>(own.get_group_id() * own.get_local_range() + physical,
                                                 own.get_global_range())),
        logical_(detail::inside::make<plain_item>(logical, logical_range)),
        physical_(detail::inside::make<plain_item>(physical, own.get_local_range())) {}

  plain_item global_;
  plain_item logical_;
  plain_item physical_;
};

} // namespace sycl
