// What accessor and host_accessor have in common: a box of elements in one copy of a buffer. It owns nothing.
#pragma once

#include <sycl/atomic.hpp>
#include <sycl/buffer.hpp>
#include <sycl/detail/element_iterator.hpp>
#include <sycl/detail/subscript.hpp>

namespace sycl::detail {

template <class T, int D>
struct view_state {
  T *corner = nullptr;     ///< the first element of the box
  storage_token token = 0; ///< directly after the pointer, where `bind_placeholders` expects it
  range<D> box;
  range<D> whole;
  id<D> offset;
  std::size_t base = 0; ///< of the buffer in its storage, in bytes
  bool has_no_init = false;

  /// From the box's first byte to its last.
  buffer_access access(access_mode mode) const {
    const std::size_t begin = base + linear_index(offset, whole) * sizeof(T);
    const std::size_t count = box.size() == 0 ? 0 : linear_index(id<D>(box - 1), whole) + 1;
    const bool discards = has_no_init || mode == access_mode::discard_write || mode == access_mode::discard_read_write;
    return {begin, begin + count * sizeof(T), mode != access_mode::read, discards && box.size() == count};
  }

  T *corner_on(runtime::device *where) const {
    const header_lock lock;
    return reinterpret_cast<T *>(static_cast<char *>(storage_of(token)->address_on(where)) + access({}).begin);
  }
};

template <class T, int Dimensions, access_mode Mode>
class buffer_view {
  static_assert(Mode == access_mode::read || !std::is_const_v<T>, "const elements can only be read");

public:
  static constexpr int rank = Dimensions == 0 ? 1 : Dimensions;
  static constexpr access_mode mode = Mode;

  using value_type = std::conditional_t<Mode == access_mode::read, const T, T>;
  using reference = value_type &;
  using const_reference = const T &;
  using iterator = element_iterator<value_type, rank>;
  using const_iterator = element_iterator<const T, rank>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  size_type size() const noexcept { return state_.box.size(); }
  range<rank> get_range() const { return state_.box; }
  id<rank> get_offset() const { return state_.offset; }

private:
  using element_reference = std::conditional_t<Mode == access_mode::atomic, atomic<T>, reference>;

public:
  element_reference operator[](id<rank> at) const {
    if constexpr (Mode == access_mode::atomic)
      return global_ptr<T>(state_.corner + linear_index(at, state_.whole));
    else
      return state_.corner[linear_index(at, state_.whole)];
  }
  template <int D = Dimensions, when<(D > 1)> = 0>
  auto operator[](std::size_t first) const {
    return subscript<buffer_view, D, 0>{*this, {}}[first];
  }
  operator reference_if_0d<element_reference, Dimensions>() const { return (*this)[id<rank>()]; }

  iterator begin() const noexcept { return {state_.corner, state_.box, state_.whole}; }
  SHEATH_SYCL_CONTAINER_MEMBERS
  SHEATH_SYCL_PROPERTY_MEMBERS(state_.has_no_init ? property_list(no_init) : property_list())

  friend bool operator==(const buffer_view &a, const buffer_view &b) {
    return a.state_.corner == b.state_.corner && a.state_.token == b.state_.token && a.state_.box == b.state_.box;
  }
  friend bool operator!=(const buffer_view &a, const buffer_view &b) { return !(a == b); }

protected:
  friend inside;

  template <class U>
  static constexpr bool can_view =
      std::is_same_v<U, T> || std::is_same_v<const U, T> || (Mode == access_mode::read && std::is_same_v<U, const T>);
  template <class U, access_mode From>
  static constexpr bool converts_from =
      Mode == access_mode::read && can_view<U> && (From == Mode || From == access_mode::read_write);

  buffer_view() = default;

  template <class U, access_mode From>
  explicit buffer_view(const buffer_view<U, Dimensions, From> &other) {
    const auto &[corner, token, box, whole, offset, base, has_no_init] = inside::state(other);
    state_ = {corner, token, box, whole, offset, base, has_no_init};
  }

  /// Leaves the pointer to the derived class.
  template <class Buffer>
  buffer_view(Buffer &viewed, range<rank> box, id<rank> offset, const property_list &properties) {
    const buffer_part &part = inside::state(viewed);
    const bool has_no_init = properties.has_property<property::no_init>();
    state_ = {
        nullptr,    reinterpret_cast<storage_token>(part.storage.get()), box, viewed.get_range(), offset, part.offset,
        has_no_init};
    if (!fits_in(offset, box, state_.whole))
      raise(errc::invalid, "an accessor's range reaches beyond its buffer");
    if (has_no_init && Mode == access_mode::read)
      raise(errc::invalid, "an accessor that only reads cannot have the property no_init");
  }

  template <class Buffer>
  static range<rank> all_of(const Buffer &viewed) {
    if constexpr (Dimensions == 0)
      return viewed.size() != 0 ? 1 : 0;
    else
      return viewed.get_range();
  }

  /// The first element of the buffer, whatever the offset.
  value_type *start() const { return state_.corner - linear_index(state_.offset, state_.whole); }

  view_state<value_type, rank> state_;
};

/// The mode and the target that a constructor's tag asks for.
template <class T, class... Arguments>
struct tag_among {
  static constexpr access_mode mode = default_mode<T>;
  static constexpr target where = target::device;
};
template <class T, class First, class... Rest>
struct tag_among<T, First, Rest...> : tag_among<T, Rest...> {};
template <class T, access_mode Mode, target Target, class... Rest>
struct tag_among<T, mode_tag_t<Mode, Target>, Rest...> {
  static constexpr access_mode mode = Mode;
  static constexpr target where = Target;
};

struct hash_of_view {
  template <class View>
  std::size_t operator()(const View &object) const noexcept {
    return reinterpret_cast<std::size_t>(inside::state(object).corner);
  }
};

} // namespace sycl::detail

/// The six constructors that take a buffer, then the parameter in `...` if there is one, and then perhaps a range, an
/// offset, a tag and properties. They pass `lead` on to a private one.
#define SHEATH_SYCL_ACCESSOR_CONSTRUCTORS(name, lead, ...)                                                             \
  SHEATH_SYCL_ACCESSOR_CONSTRUCTOR(name, lead, view::all_of(viewed), id<view::rank>(), __VA_ARGS__)                    \
  SHEATH_SYCL_ACCESSOR_CONSTRUCTOR(name, lead, box, id<view::rank>(), __VA_ARGS__ range<view::rank> box, )             \
  SHEATH_SYCL_ACCESSOR_CONSTRUCTOR(name, lead, box, offset, __VA_ARGS__ range<view::rank> box, id<view::rank> offset, )

#define SHEATH_SYCL_ACCESSOR_CONSTRUCTOR(name, lead, box, offset, ...)                                                 \
  template <class U, class Allocator, detail::when<view::template can_view<U>> = 0>                                    \
  name(buffer<U, view::rank, Allocator> &viewed, __VA_ARGS__ const property_list &properties = {})                     \
      : name(lead, viewed, box, offset, properties) {}                                                                 \
  template <class U, class Allocator, target Tagged, detail::when<view::template can_view<U>> = 0>                     \
  name(buffer<U, view::rank, Allocator> &viewed, __VA_ARGS__ mode_tag_t<Mode, Tagged>,                                 \
       const property_list &properties = {})                                                                           \
      : name(lead, viewed, box, offset, properties) {}
