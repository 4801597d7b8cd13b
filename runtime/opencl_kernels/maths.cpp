// The functions of the C library that OpenCL lacks, or has only with a pointer of one address space.
#include "opencl_kernels/built_ins.hpp"

namespace sheath::runtime {
namespace {

template <class Real>
bool is_finite(Real value) {
  return fabs(value) < static_cast<Real>(__builtin_inff());
}

template <class Real>
Real split_exponent(Real value, int &exponent) {
  exponent = value != 0 && is_finite(value) ? ilogb(value) + 1 : 0;
  return ldexp(value, -exponent);
}

template <class Real>
Real split_fraction(Real value, Real &whole) {
  whole = trunc(value);
  return copysign(is_finite(value) || __builtin_isnan(value) ? value - whole : Real{0}, value);
}

/// The quotient has its lowest three bits, as C asks. Each step is exact.
template <class Real>
Real divide(Real dividend, Real divisor, int &quotient) {
  const Real size = fabs(divisor);
  Real rest = is_finite(8 * size) ? fmod(fabs(dividend), 8 * size) : fabs(dividend);
  int bits = 0;
  for (int step = 4; step != 0; step /= 2) {
    const Real part = static_cast<Real>(step) * size;
    bits += rest >= part ? step : 0;
    rest -= rest >= part ? part : 0;
  }
  bits += rest > size - rest || (rest == size - rest && bits % 2 != 0) ? 1 : 0;
  quotient = (dividend < 0) != (divisor < 0) ? -bits : bits;
  return remainder(dividend, divisor);
}

} // namespace

#define SHEATH_DEFINE_FOR(Real, f)                                                                                     \
  Real sheath_frexp##f(Real value, int *exponent) { return split_exponent(value, *exponent); }                         \
  Real sheath_modf##f(Real value, Real *whole) { return split_fraction(value, *whole); }                               \
  Real sheath_remquo##f(Real dividend, Real divisor, int *quotient) { return divide(dividend, divisor, *quotient); }   \
  void sheath_sincos##f(Real angle, Real *sine, Real *cosine) { *sine = sin(angle), *cosine = cos(angle); }            \
  long sheath_lrint##f(Real value) { return static_cast<long>(rint(value)); }                                          \
  long sheath_lround##f(Real value) { return static_cast<long>(round(value)); }
extern "C" {
SHEATH_DEFINE_FOR(float, f)
SHEATH_DEFINE_FOR(double, )
}
#undef SHEATH_DEFINE_FOR

} // namespace sheath::runtime
