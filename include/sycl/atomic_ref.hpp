// sycl::atomic_ref.
#pragma once

#include <sycl/memory_model.hpp>

namespace sycl {

template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space Space = access::address_space::generic_space>
class atomic_ref {
  static_assert((std::is_arithmetic_v<T> || std::is_pointer_v<T>) && (sizeof(T) == 4 || sizeof(T) == 8),
                "an atomic_ref is to an integer, a floating-point number or a pointer, of 4 or 8 bytes");

  using op = sheath::abi::atomic_op;
  using bits = detail::unsigned_of_size<sizeof(T)>;
  static constexpr bool is_float = std::is_floating_point_v<T>;
  static constexpr bool is_split = DefaultOrder == memory_order::acq_rel;

public:
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;

  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order = is_split ? memory_order::acquire : DefaultOrder;
  static constexpr memory_order default_write_order = is_split ? memory_order::release : DefaultOrder;
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  explicit atomic_ref(T &object) : address_(&object) {}
  atomic_ref(const atomic_ref &) noexcept = default;
  atomic_ref &operator=(const atomic_ref &) = delete;

  bool is_lock_free() const noexcept { return true; }

  T load(memory_order order = default_read_order, memory_scope scope = DefaultScope) const noexcept {
    return apply(op::load, 0, order, scope);
  }
  void store(T value, memory_order order = default_write_order, memory_scope scope = DefaultScope) const noexcept {
    apply(op::store, to_bits(value), order, scope);
  }
  operator T() const noexcept { return load(); }
  T operator=(T value) const noexcept {
    store(value);
    return value;
  }

  bool compare_exchange_strong(T &expected, T desired, memory_order order = DefaultOrder,
                               memory_scope scope = DefaultScope) const noexcept {
    const bits wanted = to_bits(expected);
    bits found;
    if constexpr (sizeof(T) == 4)
      found = __sheath_compare_exchange32(address_, wanted, to_bits(desired), to_abi(order), to_abi(scope));
    else
      found = __sheath_compare_exchange64(address_, wanted, to_bits(desired), to_abi(order), to_abi(scope));
    if (found != wanted)
      expected = from_bits(found);
    return found == wanted;
  }
  bool compare_exchange_strong(T &expected, T desired, memory_order success, memory_order failure,
                               memory_scope scope = DefaultScope) const noexcept {
    const bool both = success == memory_order::release && failure == memory_order::acquire;
    return compare_exchange_strong(expected, desired,
                                   both                ? memory_order::acq_rel
                                   : success > failure ? success
                                                       : failure,
                                   scope);
  }
  template <class... Rest>
  bool compare_exchange_weak(T &expected, T desired, Rest... rest) const noexcept {
    return compare_exchange_strong(expected, desired, rest...);
  }

#define SHEATH_ATOMIC_UPDATE(name, Operand, operation, operand)                                                        \
  T name(Operand value, memory_order order = DefaultOrder, memory_scope scope = DefaultScope) const noexcept {         \
    return apply(operation, operand, order, scope);                                                                    \
  }
  SHEATH_ATOMIC_UPDATE(exchange, T, op::exchange, to_bits(value))
  SHEATH_ATOMIC_UPDATE(fetch_add, difference_type, is_float ? op::float_add : op::add, step(value))
  SHEATH_ATOMIC_UPDATE(fetch_sub, difference_type, is_float ? op::float_add : op::subtract,
                       step(is_float ? -value : value))
  SHEATH_ATOMIC_UPDATE(fetch_and, T, op::bit_and, mask(value))
  SHEATH_ATOMIC_UPDATE(fetch_or, T, op::bit_or, mask(value))
  SHEATH_ATOMIC_UPDATE(fetch_xor, T, op::bit_xor, mask(value))
  SHEATH_ATOMIC_UPDATE(fetch_min, T,
                       is_float              ? op::float_min
                       : std::is_signed_v<T> ? op::signed_min
                                             : op::unsigned_min,
                       to_bits(value))
  SHEATH_ATOMIC_UPDATE(fetch_max, T,
                       is_float              ? op::float_max
                       : std::is_signed_v<T> ? op::signed_max
                                             : op::unsigned_max,
                       to_bits(value))
#undef SHEATH_ATOMIC_UPDATE

  T operator+=(difference_type value) const noexcept { return T(wrapping(fetch_add(value)) + value); }
  T operator-=(difference_type value) const noexcept { return T(wrapping(fetch_sub(value)) - value); }
  T operator&=(T value) const noexcept { return fetch_and(value) & value; }
  T operator|=(T value) const noexcept { return fetch_or(value) | value; }
  T operator^=(T value) const noexcept { return fetch_xor(value) ^ value; }
  T operator++() const noexcept { return *this += 1; }
  T operator--() const noexcept { return *this -= 1; }
  T operator++(int) const noexcept { return fetch_add(1); }
  T operator--(int) const noexcept { return fetch_sub(1); }

private:
  static sheath::abi::order to_abi(memory_order order) { return static_cast<sheath::abi::order>(order); }
  static sheath::abi::scope to_abi(memory_scope scope) { return static_cast<sheath::abi::scope>(scope); }
  static bits to_bits(T value) { return bit_cast<bits>(value); }
  static T from_bits(bits value) { return bit_cast<T>(value); }

  static bits mask(T value) {
    static_assert(std::is_integral_v<T>, "only integers have bitwise atomics");
    return to_bits(value);
  }

  static bits step(difference_type value) {
    if constexpr (std::is_pointer_v<T>)
      return value * sizeof(std::remove_pointer_t<T>);
    else
      return to_bits(value);
  }

  /// Atomic sums of signed integers wrap around, and so must the results that are made from them.
  static auto wrapping(T value) {
    if constexpr (std::is_integral_v<T>)
      return to_bits(value);
    else
      return value;
  }

  T apply(op operation, bits operand, memory_order order, memory_scope scope) const {
    if constexpr (sizeof(T) == 4)
      return from_bits(__sheath_atomic32(address_, operation, operand, to_abi(order), to_abi(scope)));
    else
      return from_bits(__sheath_atomic64(address_, operation, operand, to_abi(order), to_abi(scope)));
  }

  T *address_;
};

} // namespace sycl
