// sycl::host_accessor. It waits for the buffer, and then holds conflicting commands back until its last copy is gone.
#pragma once

#include <sycl/detail/buffer_view.hpp>

namespace sycl {

template <class T, int Dimensions, access_mode Mode>
class host_accessor : public detail::buffer_view<T, Dimensions, Mode> {
  using view = detail::buffer_view<T, Dimensions, Mode>;

public:
  host_accessor() = default;
  SHEATH_SYCL_ACCESSOR_CONSTRUCTORS(host_accessor, std::in_place, )

  template <class U, access_mode From, detail::when<view::template converts_from<U, From>> = 0>
  host_accessor(const host_accessor<U, Dimensions, From> &other) : view(other), use_(other.use_) {}

  template <int D = Dimensions, detail::when<D == 0 && Mode != access_mode::read> = 0>
  const host_accessor &operator=(const T &value) const {
    *this->begin() = value;
    return *this;
  }

  void swap(host_accessor &other) { std::swap(*this, other); }
  typename view::value_type *get_pointer() const noexcept { return this->start(); }

private:
  template <class, int, access_mode>
  friend class host_accessor;

  template <class Buffer>
  host_accessor(std::in_place_t /*tag*/, Buffer &viewed, range<view::rank> box, id<view::rank> offset,
                const property_list &properties)
      : view(viewed, box, offset, properties) {
    this->state_.corner = this->state_.corner_on(nullptr);
    use_ = detail::counted(new detail::host_use(*detail::storage_of(this->state_.token), this->state_.access(Mode)));
    use_->wait_for_turn();
  }

  detail::counted<detail::host_use> use_;
};

template <class T, int D, class Allocator, class... Rest>
host_accessor(buffer<T, D, Allocator> &, const Rest &...) -> host_accessor<T, D, detail::tag_among<T, Rest...>::mode>;
template <class T, int D, class Allocator, access_mode Mode>
host_accessor(buffer<T, D, Allocator> &, mode_tag_t<Mode>, const property_list &) -> host_accessor<T, D, Mode>;

/// The host accessor of SYCL 1.2.1.
template <class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
class accessor<T, Dimensions, Mode, target::host_buffer, IsPlaceholder> : public host_accessor<T, Dimensions, Mode> {
public:
  using host_accessor<T, Dimensions, Mode>::host_accessor;
  using host_accessor<T, Dimensions, Mode>::operator=;
  bool is_placeholder() const { return false; }
};

template <class T, int D, access_mode Mode>
inline constexpr detail::property_owner detail::properties_for<host_accessor<T, D, Mode>> =
    detail::property_owner::accessor;

} // namespace sycl

template <class T, int D, sycl::access_mode Mode>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): a specialisation for a type of ours
struct std::hash<sycl::host_accessor<T, D, Mode>> : sycl::detail::hash_of_view {};
