// sycl::range, sycl::id and sycl::nd_range.
#pragma once

#include <sycl/detail/index.hpp>

namespace sycl {

template <int Dimensions>
class range : public detail::index<range<Dimensions>, Dimensions> {
public:
  using detail::index<range, Dimensions>::index;

  constexpr std::size_t size() const noexcept {
    if constexpr (Dimensions == 1)
      return this->get(0);
    else if constexpr (Dimensions == 2)
      return this->get(0) * this->get(1);
    else
      return this->get(0) * this->get(1) * this->get(2);
  }
};

range(std::size_t) -> range<1>;
range(std::size_t, std::size_t) -> range<2>;
range(std::size_t, std::size_t, std::size_t) -> range<3>;

template <int Dimensions>
class id : public detail::index<id<Dimensions>, Dimensions> {
public:
  using detail::index<id, Dimensions>::index;

  constexpr id() noexcept = default;
  constexpr id(const range<Dimensions> &extent) noexcept
      : id(detail::each_dimension<id>([&](int d) { return extent[d]; })) {}
  template <bool WithOffset>
  constexpr id(const item<Dimensions, WithOffset> &of) noexcept : id(of.get_id()) {}

  constexpr operator detail::number_if_1d<Dimensions>() const noexcept { return this->get(0); }
};

id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

namespace detail {

// Few files give an nd_range an offset, and only their kernels pay for adding one. Naming the constructor that takes it
// instantiates `offset_maker`, which defines the function whose absence `has_nd_offsets` detects.
template <int D>
struct nd_offsets {
  friend auto are_used(nd_offsets);
};
template <int D>
struct offset_maker {
  using type = int;
  friend auto are_used(nd_offsets<D> /*tag*/) { return true; }
};
/// The answer is kept for each `Asker`.
template <int D, class Asker, class = void>
inline constexpr bool has_nd_offsets = false;
template <int D, class Asker>
inline constexpr bool has_nd_offsets<D, Asker, std::void_t<decltype(are_used(nd_offsets<D>()))>> = true;

} // namespace detail

template <int Dimensions = 1>
class nd_range {
public:
  static constexpr int dimensions = Dimensions;

  constexpr nd_range(range<Dimensions> global, range<Dimensions> local) noexcept : global_(global), local_(local) {}
  template <int D = Dimensions, typename detail::offset_maker<D>::type = 0>
  constexpr nd_range(range<Dimensions> global, range<Dimensions> local, id<Dimensions> offset) noexcept
      : global_(global), local_(local), offset_(offset) {}

  constexpr range<Dimensions> get_global_range() const noexcept { return global_; }
  constexpr range<Dimensions> get_local_range() const noexcept { return local_; }
  constexpr range<Dimensions> get_group_range() const noexcept { return global_ / local_; }
  constexpr id<Dimensions> get_offset() const noexcept { return offset_; }

  friend constexpr bool operator==(const nd_range &a, const nd_range &b) {
    return a.global_ == b.global_ && a.local_ == b.local_ && a.offset_ == b.offset_;
  }
  friend constexpr bool operator!=(const nd_range &a, const nd_range &b) { return !(a == b); }

private:
  friend detail::inside;
  constexpr nd_range(std::in_place_t /*tag*/, range<Dimensions> global, range<Dimensions> local, id<Dimensions> offset)
      : global_(global), local_(local), offset_(offset) {}

  range<Dimensions> global_;
  range<Dimensions> local_;
  id<Dimensions> offset_;
};

namespace detail {

/// The last dimension is the fastest.
template <int D>
constexpr std::size_t linear_index(const id<D> &at, const range<D> &extent) {
  if constexpr (D == 1)
    return at[0];
  else if constexpr (D == 2)
    return at[0] * extent[1] + at[1];
  else
    return (at[0] * extent[1] + at[1]) * extent[2] + at[2];
}

template <int D>
constexpr id<D> index_at(std::size_t linear, const range<D> &extent) {
  if constexpr (D == 1)
    return {linear};
  else if constexpr (D == 2)
    return {linear / extent[1], linear % extent[1]};
  else
    return {linear / extent[2] / extent[1], linear / extent[2] % extent[1], linear % extent[2]};
}

/// Whether a box with this corner lies within an array.
template <int D>
constexpr bool fits_in(const id<D> &corner, const range<D> &box, const range<D> &whole) {
  for (int d = 0; d < D; ++d)
    if (box[d] > whole[d] || corner[d] > whole[d] - box[d])
      return false;
  return true;
}

/// Whether the elements of a box within an array follow each other in memory.
template <int D>
constexpr bool is_contiguous(const range<D> &box, const range<D> &whole) {
  return box.size() == 0 || linear_index(id<D>(box - 1), whole) + 1 == box.size();
}

} // namespace detail
} // namespace sycl
