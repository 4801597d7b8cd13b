// sycl::group: a work-group.
#pragma once

#include <sycl/detail/geometry.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

/// An asynchronous copy is made at once, each work-item doing a share. Waiting for it is therefore a barrier.
class device_event {
public:
  void wait() noexcept { __sheath_barrier(sheath::abi::fence_all); }

private:
  friend detail::inside;
  device_event() = default;
};

namespace detail {

/// An element of an id or a range. Unlike a subscript that is not constant, it lets the object stay in registers.
template <class Index>
std::size_t choose(const Index &values, [[maybe_unused]] int dimension) {
  if constexpr (Index::dimensions == 1)
    return values[0];
  else
    return dimension == 0 ? values[0] : dimension == 1 ? values[1] : values[Index::dimensions - 1];
}

/// The members that group and nd_item have in common.
template <int Dimensions>
class group_copies {
public:
  template <class T, class U, access::decorated D>
  device_event async_work_group_copy(local_ptr<T, D> target, global_ptr<U, D> source, std::size_t count,
                                     std::size_t source_stride = 1) const noexcept {
    return copy<T>(target.get(), 1, source.get(), source_stride, count);
  }

  template <class T, class U, access::decorated D>
  device_event async_work_group_copy(global_ptr<T, D> target, local_ptr<U, D> source, std::size_t count,
                                     std::size_t target_stride = 1) const noexcept {
    return copy<T>(target.get(), target_stride, source.get(), 1, count);
  }

  template <class... Events>
  void wait_for(Events... /*events*/) const noexcept {
    __sheath_barrier(sheath::abi::fence_all);
  }

  /// From SYCL 1.2.1, where the template's argument is an access mode.
  template <auto Mode = 0>
  void mem_fence(access::fence_space /*fences*/ = access::fence_space::global_and_local) const {
    atomic_fence(memory_order::acq_rel, memory_scope::work_group);
  }

private:
  template <class T>
  static device_event copy(T *target, std::size_t target_stride, const T *source, std::size_t source_stride,
                           std::size_t count) {
    for (std::size_t i = item_number<Dimensions>(); i < count; i += item_count<Dimensions>())
      target[i * target_stride] = source[i * source_stride];
    return inside::make<device_event>();
  }
};

} // namespace detail

template <int Dimensions>
class group : public detail::group_copies<Dimensions> {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;

  id_type get_group_id() const noexcept { return id_; }
  id_type get_local_id() const noexcept { return detail::local_id<Dimensions>(); }
  range_type get_group_range() const noexcept { return count_; }
  range_type get_local_range() const noexcept { return size_; }
  range_type get_max_local_range() const noexcept { return size_; }

  std::size_t get_group_id(int dimension) const noexcept { return detail::choose(id_, dimension); }
  std::size_t get_local_id(int dimension) const noexcept { return detail::local_id<Dimensions>(dimension); }
  std::size_t get_group_range(int dimension) const noexcept { return detail::choose(count_, dimension); }
  std::size_t get_local_range(int dimension) const noexcept { return detail::choose(size_, dimension); }
  std::size_t operator[](int dimension) const noexcept { return get_group_id(dimension); }

  std::size_t get_group_linear_id() const noexcept { return detail::linear_index(get_group_id(), get_group_range()); }
  std::size_t get_local_linear_id() const noexcept { return detail::item_number<Dimensions>(); }
  std::size_t get_group_linear_range() const noexcept { return get_group_range().size(); }
  std::size_t get_local_linear_range() const noexcept { return size_.size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  // The names of SYCL 1.2 and 1.2.1.
  std::size_t get(int dimension) const noexcept { return get_group_id(dimension); }
  id_type get_id() const noexcept { return get_group_id(); }
  std::size_t get_id(int dimension) const noexcept { return get_group_id(dimension); }
  std::size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  range_type get_global_range() const noexcept { return get_group_range() * size_; }
  std::size_t get_global_range(int dimension) const noexcept { return get_global_range()[dimension]; }

  template <class Function>
  void parallel_for_work_item(const Function &function) const;
  template <class Function>
  void parallel_for_work_item(range_type logical, const Function &function) const;

  friend bool operator==(const group &a, const group &b) {
    return a.id_ == b.id_ && a.size_ == b.size_ && a.count_ == b.count_;
  }
  friend bool operator!=(const group &a, const group &b) { return !(a == b); }

private:
  friend detail::inside;
  explicit group(range_type size)
      : size_(size), id_(detail::group_id<Dimensions>()), count_(detail::group_count<Dimensions>()) {}

  range_type size_; ///< the launch's, except in a hierarchical kernel
  id_type id_;
  range_type count_;
};

} // namespace sycl
