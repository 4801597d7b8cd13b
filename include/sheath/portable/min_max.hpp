// `min` and `max` with the overloads that the original code had: mixed signs give unsigned, and a NaN loses.
// Provides: min max
#ifndef SHEATH_MIN_MAX_HPP
#define SHEATH_MIN_MAX_HPP

#include "core.hpp"

#define SHEATH_INTEGER_MIN_MAX(Result, A, B)                                                                           \
  constexpr Result min(A a, B b) { return static_cast<Result>(b) < static_cast<Result>(a) ? b : a; }                   \
  constexpr Result max(A a, B b) { return static_cast<Result>(a) < static_cast<Result>(b) ? b : a; }
#define SHEATH_SIGNS_MIN_MAX(Signed)                                                                                   \
  SHEATH_INTEGER_MIN_MAX(Signed, Signed, Signed)                                                                       \
  SHEATH_INTEGER_MIN_MAX(unsigned Signed, unsigned Signed, unsigned Signed)                                            \
  SHEATH_INTEGER_MIN_MAX(unsigned Signed, Signed, unsigned Signed)                                                     \
  SHEATH_INTEGER_MIN_MAX(unsigned Signed, unsigned Signed, Signed)
#define SHEATH_REAL_MIN_MAX(Result, A, B)                                                                              \
  inline Result min(A a, B b) { return sycl::fmin(static_cast<Result>(a), static_cast<Result>(b)); }                   \
  inline Result max(A a, B b) { return sycl::fmax(static_cast<Result>(a), static_cast<Result>(b)); }

namespace sheath {

SHEATH_SIGNS_MIN_MAX(int)
SHEATH_SIGNS_MIN_MAX(long)
SHEATH_SIGNS_MIN_MAX(long long)
SHEATH_REAL_MIN_MAX(float, float, float)
SHEATH_REAL_MIN_MAX(double, double, double)
SHEATH_REAL_MIN_MAX(double, float, double)
SHEATH_REAL_MIN_MAX(double, double, float)

} // namespace sheath

#undef SHEATH_INTEGER_MIN_MAX
#undef SHEATH_SIGNS_MIN_MAX
#undef SHEATH_REAL_MIN_MAX

#endif
