// Hierarchical parallelism. One work-item of the device runs a whole group, and `parallel_for_work_item` is a loop. So
// the variables of the group's scope are shared, and its barriers hold, without any help from the compiler.
#pragma once

#include <sycl/detail/kernels.hpp>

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

template <class T, int Dimensions = 1>
class private_memory {
public:
  private_memory(const group<Dimensions> & /*own*/) {}
  T &operator()(const h_item<Dimensions> &of) { return values_[of.get_physical_local().get_linear_id()]; }

private:
  T values_[sheath::abi::max_group_size];
};

namespace detail {

template <int D, class Visit, class... Outer>
void for_each_id(const range<D> &extent, const Visit &visit, Outer... outer) {
  if constexpr (sizeof...(Outer) == D)
    visit(id<D>(outer...));
  else
    for (std::size_t i = 0; i < extent[sizeof...(Outer)]; ++i)
      for_each_id(extent, visit, outer..., i);
}

template <class Function, int D>
struct hierarchical_kernel {
  Function user;
  range<D> size;

  void operator()() const {
    if (item_number<D>() == 0)
      user(inside::make<group<D>>(size));
  }
};

} // namespace detail

template <int Dimensions>
template <class Function>
void group<Dimensions>::parallel_for_work_item(const Function &function) const {
  detail::for_each_id(size_,
                      [&](id_type at) { function(detail::inside::make<h_item<Dimensions>>(*this, at, at, size_)); });
}

template <int Dimensions>
template <class Function>
void group<Dimensions>::parallel_for_work_item(range_type logical, const Function &function) const {
  detail::for_each_id(
      logical, [&](id_type at) { function(detail::inside::make<h_item<Dimensions>>(*this, at % size_, at, logical)); });
}

} // namespace sycl
