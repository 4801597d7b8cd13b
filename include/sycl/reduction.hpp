// sycl::reduction and sycl::reducer.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/functional.hpp>
#include <sycl/span.hpp>

namespace sycl {
namespace detail {

/// A combination of some values. Where the operation has no identity, it may still be of none.
template <class T, bool HasIdentity>
struct partial {
  T value;
  static constexpr bool exists = true;
};
template <class T>
struct partial<T, false> {
  T value;
  bool exists = true;
};

/// What `sycl::reduction` returns. `Extent` is 0 for one variable, and else the length of an array of them.
template <class T, class Operation, std::size_t Extent, bool HasIdentity>
struct reduction_variable {
  using value_type = T;
  using operation_type = Operation;
  using partial_type = partial<T, HasIdentity>;
  static constexpr std::size_t extent = Extent;
  static constexpr std::size_t count = Extent == 0 ? 1 : Extent;

  partial_type operator()(const partial_type &a, const partial_type &b) const {
    return !a.exists ? b : !b.exists ? a : partial_type{static_cast<T>(combine(a.value, b.value))};
  }

  T *target;
  Operation combine;
  partial_type nothing; ///< the combination of no values
  bool keeps_old_value;
  partial_type *partials = nullptr; ///< `count` for each group
};

template <std::size_t Extent, class T, class Operation>
auto make_reduction(T *target, const T &identity, Operation combine, const property_list &properties) {
  static_assert(Extent != dynamic_extent, "a reduction's span needs a fixed extent");
  return reduction_variable<T, Operation, Extent, true>{
      target, combine, {identity}, !properties.has_property<property::reduction::initialize_to_identity>()};
}

template <std::size_t Extent, class T, class Operation>
auto make_reduction(T *target, Operation combine, const property_list &properties) {
  if constexpr (has_known_identity_v<Operation, T>) {
    return make_reduction<Extent>(target, known_identity_v<Operation, T>, combine, properties);
  } else {
    if (properties.has_property<property::reduction::initialize_to_identity>())
      raise(errc::invalid, "initialize_to_identity needs an identity, and this reduction has none");
    alignas(T) const unsigned char zeros[sizeof(T)] = {}; // T may have no default constructor
    return reduction_variable<T, Operation, Extent, false>{
        target, combine, {*reinterpret_cast<const T *>(zeros), false}, true};
  }
}

template <class T, int D, class Allocator>
T *only_element(buffer<T, D, Allocator> &variable, handler &group) {
  if (variable.size() != 1)
    raise(errc::invalid, "a reduction's buffer must have one element");
  return &*accessor<T, D>(variable, group).begin();
}

template <class Operation>
using when_operation = when<!std::is_convertible_v<Operation, property_list>>;

} // namespace detail

#define SHEATH_REDUCTION_FORMS(Extent, address, Parameters, ...)                                                       \
  template <class T, class Operation, __VA_ARGS__ detail::when_operation<Operation> = 0>                               \
  auto reduction(SHEATH_UNWRAP Parameters, Operation combine, const property_list &properties = {}) {                  \
    return detail::make_reduction<Extent>(address, combine, properties);                                               \
  }                                                                                                                    \
  template <class T, class Operation, __VA_ARGS__ detail::when_operation<Operation> = 0>                               \
  auto reduction(SHEATH_UNWRAP Parameters, const detail::given_t<T> &identity, Operation combine,                      \
                 const property_list &properties = {}) {                                                               \
    return detail::make_reduction<Extent>(address, identity, combine, properties);                                     \
  }
#define SHEATH_UNWRAP(...) __VA_ARGS__
SHEATH_REDUCTION_FORMS(0, variable, (T * variable), )
SHEATH_REDUCTION_FORMS(N, variables.data(), (span<T, N> variables), std::size_t N, )
SHEATH_REDUCTION_FORMS(0, detail::only_element(variable, group), (buffer<T, D, Allocator> variable, handler &group),
                       int D, class Allocator, )
#undef SHEATH_UNWRAP
#undef SHEATH_REDUCTION_FORMS

/// A work-item's view of its own partial results.
template <class T, class Operation, int Dimensions, class Variable>
class reducer {
  template <template <class> class Family>
  static constexpr bool is = detail::is_operation<Operation, Family> && Dimensions == 0;

public:
  using value_type = T;
  using binary_operation = Operation;
  static constexpr int dimensions = Dimensions;

  reducer(const reducer &) = delete;
  reducer &operator=(const reducer &) = delete;

  reducer &combine(const T &value) {
    static_assert(Dimensions == 0, "choose an element of the reduction first");
    *own_ = variable_(*own_, {value});
    return *this;
  }

  template <int D = Dimensions, detail::when<D == 1> = 0>
  reducer<T, Operation, 0, Variable> operator[](std::size_t index) {
    return detail::inside::make<reducer<T, Operation, 0, Variable>>(variable_, own_ + index);
  }

  T identity() const { return variable_.nothing.value; }

#define SHEATH_REDUCER_OPERATOR(op, family)                                                                            \
  template <bool Fits = is<std::family>, detail::when<Fits> = 0>                                                       \
  reducer &operator op(const T &value) {                                                                               \
    return combine(value);                                                                                             \
  }
  SHEATH_REDUCER_OPERATOR(+=, plus)
  SHEATH_REDUCER_OPERATOR(*=, multiplies)
  SHEATH_REDUCER_OPERATOR(&=, bit_and)
  SHEATH_REDUCER_OPERATOR(|=, bit_or)
  SHEATH_REDUCER_OPERATOR(^=, bit_xor)
#undef SHEATH_REDUCER_OPERATOR
  reducer &operator++() { return *this += 1; }
  void operator++(int) { *this += 1; }

private:
  friend detail::inside;
  reducer(const Variable &variable, typename Variable::partial_type *own) : variable_(variable), own_(own) {}

  const Variable &variable_;
  typename Variable::partial_type *own_;
};

} // namespace sycl
