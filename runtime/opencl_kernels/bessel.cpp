// Bessel's functions, which OpenCL lacks. Their error is absolute, so near a zero it is many units in the last place.
#include "opencl_kernels/built_ins.hpp"

namespace sheath::runtime {
namespace {

constexpr double pi = 3.14159265358979323846, euler = 0.57721566490153286061;
constexpr double infinity = __builtin_inf(), not_a_number = __builtin_nan("");
constexpr double large_argument = 25;  ///< from here on, Hankel's series reach full precision
constexpr double tiny_argument = 1e-9; ///< up to here, the first term of a power series does

struct both_kinds {
  double j, y;
};

both_kinds by_hankel_series(int order, double x) {
  double p = 1, q = 0, term = 1;
  for (int k = 1; k <= 30; ++k) {
    term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
    p += k % 2 != 0 ? 0 : k % 4 == 0 ? term : -term;
    q += k % 2 == 0 ? 0 : k % 4 == 1 ? term : -term;
  }
  const double sum = sin(x) + cos(x), difference = sin(x) - cos(x), scale = 1 / (sqrt(pi) * sqrt(x));
  const double cosine = order == 0 ? sum : difference, sine = order == 0 ? difference : -sum;
  return {scale * (p * cosine - q * sine), scale * (p * sine + q * cosine)};
}

/// Miller's recurrence, downwards from an order that no longer matters. Neumann's series give `y` for orders 0 and 1.
both_kinds by_recurrence(int order, double x) {
  const double reach = order > x ? order : x;
  double above = 0, at = 1, wanted = 0, norm = 0, even_sum = 0, odd_sum = 0;
  for (long k = static_cast<long>(reach + 20 + 8 * sqrt(reach)); k > 0; --k) {
    const long whole_half = k / 2;
    const auto half = static_cast<double>(whole_half);
    const double signed_at = whole_half % 2 != 0 ? -at : at;
    norm += k % 2 == 0 ? 2 * at : 0;
    even_sum += k % 2 == 0 ? signed_at / half : 0;
    odd_sum += k % 2 != 0 && k > 1 ? signed_at * (2 * half + 1) / (half * (half + 1)) : 0;
    wanted = k == order ? at : wanted;
    const double below = 2 * static_cast<double>(k) / x * at - above, scale = fabs(below) > 1e100 ? 1e-100 : 1;
    above = at * scale, at = below * scale, wanted *= scale, norm *= scale, even_sum *= scale, odd_sum *= scale;
  }
  norm += at;
  const double j0 = at / norm, j1 = above / norm, logarithm = log(x / 2) + euler;
  if (order == 0)
    return {j0, 2 / pi * (logarithm * j0 - 2 * even_sum / norm)};
  return {wanted / norm, 2 / pi * ((logarithm - 1) * j1 - j0 / x - odd_sum / norm)};
}

both_kinds by_first_term(int order, double x) {
  double j = 1;
  for (int k = 1; k <= order && j != 0; ++k)
    j *= x / 2 / k;
  return {j, order == 0 ? 2 / pi * (log(x) - log(2.0) + euler) : -2 / (pi * x)};
}

/// For a finite `x` that is not negative. `y` is right only for orders 0 and 1.
both_kinds evaluate(int order, double x) {
  if (x <= tiny_argument)
    return by_first_term(order, x);
  return order <= 1 && x >= large_argument ? by_hankel_series(order, x) : by_recurrence(order, x);
}

/// The recurrence upwards is stable for the second kind, and for the first while the order is below `x`.
double bessel(bool is_second_kind, int order, double x) {
  const int size = order < 0 ? -order : order;
  const double sign = size % 2 != 0 && (order < 0) != (x < 0) ? -1 : 1;
  if (x != x || (is_second_kind && x < 0))
    return not_a_number;
  if (x = fabs(x); x == infinity)
    return 0;
  const bool climbs = size > 1 && (is_second_kind || (x >= large_argument && size < x));
  double before = 0, at = 0;
  for (int k = climbs ? 0 : size; k <= size && fabs(at) < infinity; ++k) {
    double next = 2 * (k - 1) / x * at - before;
    if (!climbs || k <= 1) {
      const both_kinds found = evaluate(k, x);
      next = is_second_kind ? found.y : found.j;
    }
    before = at;
    at = next;
  }
  return sign * at;
}

} // namespace

#define SHEATH_DEFINE_FOR(Real, f, kind, is_second)                                                                    \
  Real sheath_##kind##n##f(int order, Real x) { return static_cast<Real>(bessel(is_second, order, x)); }
extern "C" {
SHEATH_DEFINE_FOR(float, f, j, false)
SHEATH_DEFINE_FOR(float, f, y, true)
SHEATH_DEFINE_FOR(double, , j, false)
SHEATH_DEFINE_FOR(double, , y, true)
}
#undef SHEATH_DEFINE_FOR

} // namespace sheath::runtime
