// Properties, and lists of them. A list allocates nothing.
#pragma once

#include <sycl/exception.hpp>

namespace sycl {
namespace detail {

enum class property_kind {
  in_order,
  enable_profiling,
  no_init,
  initialize_to_identity,
  use_host_ptr,
  use_mutex,
  context_bound
};
enum class property_owner { none, queue, accessor, reduction, buffer };

/// What the few properties with a value hold.
struct property_values {
  void *mutex = nullptr;
  counted<shared_state> context;
};

template <property_kind Kind, property_owner Owner>
struct property_base {
  static constexpr unsigned bit = 1U << static_cast<unsigned>(Kind);
  static constexpr property_owner owner = Owner;
};

template <class T>
inline constexpr property_owner properties_for = property_owner::none;
template <>
inline constexpr property_owner properties_for<queue> = property_owner::queue;

} // namespace detail

namespace property {
namespace queue {
struct in_order : detail::property_base<detail::property_kind::in_order, detail::property_owner::queue> {};
struct enable_profiling
    : detail::property_base<detail::property_kind::enable_profiling, detail::property_owner::queue> {};
} // namespace queue

namespace reduction {
struct initialize_to_identity
    : detail::property_base<detail::property_kind::initialize_to_identity, detail::property_owner::reduction> {};
} // namespace reduction

struct no_init : detail::property_base<detail::property_kind::no_init, detail::property_owner::accessor> {};
} // namespace property

inline constexpr property::no_init no_init{};

template <class T, class = void>
struct is_property : std::false_type {};
template <class T>
struct is_property<T, std::enable_if_t<std::is_same_v<decltype(T::owner), const detail::property_owner>>>
    : std::true_type {};
template <class T>
inline constexpr bool is_property_v = is_property<T>::value;

template <class T, class Object, class = void>
struct is_property_of : std::false_type {};
template <class T, class Object>
struct is_property_of<T, Object, std::enable_if_t<T::owner == detail::properties_for<Object>>> : std::true_type {};
template <class T, class Object>
inline constexpr bool is_property_of_v = is_property_of<T, Object>::value;

class property_list {
public:
  template <class... Properties, detail::when<(is_property_v<Properties> && ...)> = 0>
  property_list(const Properties &...properties) : present_((0U | ... | Properties::bit)) {
    (keep(properties), ...);
  }

  template <class Property>
  bool has_property() const noexcept {
    return (present_ & Property::bit) != 0;
  }

  template <class Property>
  Property get_property() const {
    if (!has_property<Property>())
      detail::raise(errc::invalid, "the object was not constructed with this property");
    if constexpr (std::is_empty_v<Property>)
      return {};
    else
      return Property::load(values_);
  }

private:
  template <class Property>
  void keep([[maybe_unused]] const Property &given) {
    if constexpr (!std::is_empty_v<Property>)
      given.store(values_);
  }

  unsigned present_;
  detail::property_values values_;
};

} // namespace sycl

/// The two members of a class that has properties. `list` is an expression for its `property_list`.
#define SHEATH_SYCL_PROPERTY_MEMBERS(list)                                                                             \
  template <class Property>                                                                                            \
  bool has_property() const noexcept {                                                                                 \
    return (list).template has_property<Property>();                                                                   \
  }                                                                                                                    \
  template <class Property>                                                                                            \
  Property get_property() const {                                                                                      \
    return (list).template get_property<Property>();                                                                   \
  }
