// Macros, forward declarations and small traits that all of the SYCL headers use. They need C++17.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#define SYCL_IMPLEMENTATION_SHEATH 1
#define SYCL_FEATURE_SET_FULL 1
#define SYCL_DEVICE_COPYABLE 1

#ifdef __SYCL_DEVICE_ONLY__
#define SYCL_EXTERNAL [[clang::sycl_external]]
#else
#define SYCL_EXTERNAL
#endif

namespace sycl {

template <int Dimensions = 1>
class id;
template <int Dimensions = 1>
class range;
template <int Dimensions = 1, bool WithOffset = true>
class item;
template <int Dimensions = 1>
class nd_item;
template <int Dimensions = 1>
class h_item;
template <int Dimensions = 1>
class group;
template <class T, int Dimensions = 1>
class local_accessor;
class context;
class device;
class handler;
class kernel;
class platform;
class queue;

enum class bundle_state { input, object, executable };
template <bundle_state State>
class kernel_bundle;

template <class To, class From>
constexpr To bit_cast(const From &from) noexcept {
  return __builtin_bit_cast(To, from);
}

template <class T>
struct is_device_copyable
    : std::bool_constant<std::is_trivially_copyable_v<T> ||
                         (std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>)> {};
template <class T>
struct is_device_copyable<const T> : is_device_copyable<T> {};
template <class First, class Second>
struct is_device_copyable<std::pair<First, Second>>
    : std::bool_constant<is_device_copyable<First>::value && is_device_copyable<Second>::value> {};
template <class T>
inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

namespace detail {

/// Whether the host checks copies, fills and stale pointers. `-fno-guards` turns that off.
#ifdef __SHEATH_NO_GUARDS__
inline constexpr bool has_guards = false;
#else
inline constexpr bool has_guards = true;
#endif

/// Constrains a template: `template <class T, when<condition> = 0>`.
template <bool Condition>
using when = std::enable_if_t<Condition, int>;

template <class T>
using plain_t = std::remove_cv_t<std::remove_reference_t<T>>;
template <class T, class... Choices>
inline constexpr bool is_one_of = (std::is_same_v<T, Choices> || ...);

template <class T>
struct identity {
  using type = T;
};
/// A parameter of this type takes no part in deduction.
template <class T>
using given_t = typename identity<T>::type;

/// As std::is_invocable for a function object, but quicker to compile.
template <class Void, class Function, class... Arguments>
inline constexpr bool can_call = false;
template <class Function, class... Arguments>
inline constexpr bool
    can_call<decltype(void(std::declval<Function>()(std::declval<Arguments>()...))), Function, Arguments...> = true;

template <std::size_t Bytes>
using unsigned_of_size = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t, std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

/// What a class converts to, where another instance of its template converts to its one element.
class not_a_number {
  not_a_number() = default;
};

/// Reaches what the SYCL classes keep from programs, but not from each other.
struct inside {
  template <class T, class... Arguments>
  static constexpr T make(Arguments &&...arguments) {
    return T(std::forward<Arguments>(arguments)...);
  }
  template <class T>
  static constexpr auto &state(T &object) {
    return object.state_;
  }
};

} // namespace detail
} // namespace sycl
