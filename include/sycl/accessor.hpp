// sycl::accessor: a command's view of a buffer. It is trivially copyable, and to a kernel it is a pointer and extents.
#pragma once

#include <sycl/host_accessor.hpp>
#include <sycl/local_accessor.hpp>

namespace sycl {
namespace detail {

/// Makes a command group's command wait its turn for a view. Returns where the view's data will be.
template <class State>
runtime::device *require(command_group &group, const State &view, access_mode mode, bool on_host) {
  buffer_storage &storage = *storage_of(view.token);
  runtime::device *where = place_for(group, on_host);
  group.add(new requirement(storage, where, view.access(mode)));
  return where;
}

} // namespace detail

template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
class accessor : public detail::buffer_view<T, Dimensions, Mode> {
  using view = detail::buffer_view<T, Dimensions, Mode>;
  static constexpr auto space =
      Target == target::constant_buffer ? access::address_space::constant_space : access::address_space::global_space;
  static_assert(Target < target::image, "no device has images");

public:
  using typename view::value_type;
  template <access::decorated Decorated>
  using accessor_ptr = multi_ptr<value_type, space, Decorated>;
  static constexpr bool is_for_host = Target == target::host_task;

  accessor() = default;
  SHEATH_SYCL_ACCESSOR_CONSTRUCTORS(accessor, static_cast<handler *>(nullptr), )
  SHEATH_SYCL_ACCESSOR_CONSTRUCTORS(accessor, &group, handler &group, )

  template <class U, access_mode From, access::placeholder P,
            detail::when<view::template converts_from<U, From> || (std::is_same_v<U, T> && From == Mode)> = 0>
  accessor(const accessor<U, Dimensions, From, Target, P> &other) : view(other) {}

  template <int D = Dimensions, detail::when<D == 0 && Mode != access_mode::read> = 0>
  const accessor &operator=(const T &value) const {
    *this->begin() = value;
    return *this;
  }

  void swap(accessor &other) { std::swap(*this, other); }
  bool is_placeholder() const { return (this->state_.token & detail::placeholder_mark) != 0; }

  auto get_pointer() const noexcept {
    if constexpr (is_for_host)
      return this->start();
    else if constexpr (Target == target::constant_buffer)
      return constant_ptr<T>(const_cast<T *>(this->start()));
    else
      return global_ptr<value_type>(this->start());
  }
  template <access::decorated Decorated>
  accessor_ptr<Decorated> get_multi_ptr() const noexcept {
    return accessor_ptr<Decorated>(this->start());
  }

private:
  template <class Buffer>
  accessor(handler *group, Buffer &viewed, range<view::rank> box, id<view::rank> offset,
           const property_list &properties)
      : view(viewed, box, offset, properties) {
    auto &state = this->state_;
    if (group == nullptr)
      state.token = detail::make_placeholder_token(*detail::storage_of(state.token));
    state.corner = state.corner_on(
        group != nullptr ? detail::require(detail::inside::state(*group), state, Mode, is_for_host) : nullptr);
  }
};

template <class T, int D, class Allocator, class... Rest>
accessor(buffer<T, D, Allocator> &, Rest &&...) -> accessor<T, D, detail::tag_among<T, detail::plain_t<Rest>...>::mode,
                                                            detail::tag_among<T, detail::plain_t<Rest>...>::where>;
template <class T, int D, class Allocator, access_mode Mode, target Target>
accessor(buffer<T, D, Allocator> &, handler &, mode_tag_t<Mode, Target>, const property_list &)
    -> accessor<T, D, Mode, Target>;

/// The local accessor of SYCL 1.2.1.
template <class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
class accessor<T, Dimensions, Mode, target::local, IsPlaceholder> : public local_accessor<T, Dimensions> {
  using local = local_accessor<T, Dimensions>;

public:
  using local::local;
  using local::operator=;

  decltype(auto) operator[](id<Dimensions == 0 ? 1 : Dimensions> at) const {
    if constexpr (Mode == access_mode::atomic)
      return atomic<T, access::address_space::local_space>(local_ptr<T>(&local::operator[](at)));
    else
      return local::operator[](at);
  }
  template <int D = Dimensions, detail::when<(D > 1)> = 0>
  auto operator[](std::size_t first) const {
    return detail::subscript<accessor, D, 0>{*this, {}}[first];
  }
};

template <class T, int D, access_mode Mode, target Target, access::placeholder P>
inline constexpr detail::property_owner detail::properties_for<accessor<T, D, Mode, Target, P>> =
    detail::property_owner::accessor;

} // namespace sycl

template <class T, int D, sycl::access_mode Mode, sycl::target Target, sycl::access::placeholder P>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): a specialisation for a type of ours
struct std::hash<sycl::accessor<T, D, Mode, Target, P>>
    : std::conditional_t<Target == sycl::target::local, std::hash<sycl::local_accessor<T, D>>,
                         sycl::detail::hash_of_view> {};
