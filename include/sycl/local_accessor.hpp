// sycl::local_accessor: memory that the work-items of one group share.
#pragma once

#include <sycl/detail/subscript.hpp>
#include <sycl/handler.hpp>

namespace sycl {

template <class T, int Dimensions>
class local_accessor {
  static constexpr int rank = Dimensions == 0 ? 1 : Dimensions;
  static_assert(alignof(T) <= sheath::abi::group_memory_alignment, "local memory is aligned to 128 bytes at most");

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  template <access::decorated Decorated>
  using accessor_ptr = multi_ptr<T, access::address_space::local_space, Decorated>;
  using iterator = T *;
  using const_iterator = const T *;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  local_accessor() = default;

  template <int D = Dimensions, detail::when<D == 0> = 0>
  local_accessor(handler &group, const property_list & /*properties*/ = {}) : data_(reserve(group, 1)), extent_(1) {}

  template <int D = Dimensions, detail::when<D != 0> = 0>
  local_accessor(range<rank> extent, handler &group, const property_list & /*properties*/ = {})
      : data_(reserve(group, extent.size())), extent_(extent) {}

  template <class U, detail::when<std::is_same_v<const U, T> && !std::is_const_v<U>> = 0>
  local_accessor(const local_accessor<U, Dimensions> &other) : data_(other.begin()), extent_(other.get_range()) {}

  void swap(local_accessor &other) { std::swap(*this, other); }

  size_type size() const noexcept { return extent_.size(); }
  range<rank> get_range() const { return extent_; }

  operator detail::reference_if_0d<T &, Dimensions>() const { return *data_; }
  template <int D = Dimensions, detail::when<D == 0 && !std::is_const_v<T>> = 0>
  const local_accessor &operator=(const T &value) const {
    *data_ = value;
    return *this;
  }

  T &operator[](id<rank> at) const { return data_[detail::linear_index(at, extent_)]; }
  template <int D = Dimensions, detail::when<(D > 1)> = 0>
  auto operator[](std::size_t first) const {
    return detail::subscript<local_accessor, D, 0>{*this, {}}[first];
  }

  local_ptr<T> get_pointer() const noexcept { return data_; }
  template <access::decorated Decorated>
  accessor_ptr<Decorated> get_multi_ptr() const noexcept {
    return accessor_ptr<Decorated>(data_);
  }

  iterator begin() const noexcept { return data_; }
  SHEATH_SYCL_CONTAINER_MEMBERS

  SHEATH_SYCL_PROPERTY_MEMBERS(property_list())

  friend bool operator==(const local_accessor &a, const local_accessor &b) {
    return a.data_ == b.data_ && a.extent_ == b.extent_;
  }
  friend bool operator!=(const local_accessor &a, const local_accessor &b) { return !(a == b); }

private:
  static T *reserve(handler &group, std::size_t count) {
    const std::size_t bytes = count <= SIZE_MAX / sizeof(T) ? count * sizeof(T) : SIZE_MAX;
    return reinterpret_cast<T *>(detail::inside::state(group).reserve_local(bytes, alignof(T)));
  }

  SHEATH_LOCAL_POINTER T *data_ = nullptr; ///< on the host, a byte offset into the group's local memory
  range<rank> extent_;
};

} // namespace sycl

template <class T, int Dimensions>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): a specialisation for a type of ours
struct std::hash<sycl::local_accessor<T, Dimensions>> {
  std::size_t operator()(const sycl::local_accessor<T, Dimensions> &object) const noexcept {
    return reinterpret_cast<std::size_t>(object.begin());
  }
};
