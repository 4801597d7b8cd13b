// The bounds, in units in the last place, are those of SYCL 2020's full profile.
// RUN: sheath++ --targets=cpu -std=c++20 %s -Wl,--wrap=__sheath_find_vector_maths -o %t && at-each-level %t | FileCheck %s
// RUN: env HIDE_LIBRARY=1 at-each-level %t | FileCheck %s
#include "programs/launch.hpp"

#include <cmath>
#include <cstdlib>
#include <limits>

extern "C" void *__real___sheath_find_vector_maths(const char *name);
extern "C" void *__wrap___sheath_find_vector_maths(const char *name) {
  return std::getenv("HIDE_LIBRARY") != nullptr ? nullptr : __real___sheath_find_vector_maths(name);
}

constexpr int count = 4096;

template <class T, class Function>
struct evaluate;

/// Prints a line only if a result between `low` and `high`, or for a special argument, is too far off.
template <class T, class Function>
void check(const char *name, int bound, double low, double high, Function function) {
  using limits = std::numeric_limits<T>;
  static T *in = zeros<T>(count);
  static T *out = zeros<T>(count);
  for (int i = 0; i < count; ++i)
    in[i] = static_cast<T>(low + (high - low) * i / (count - 1));
  std::ranges::copy(std::initializer_list<T>{0, -1, limits::infinity(), limits::quiet_NaN(), limits::denorm_min()}, in);
  cpu().parallel_for<evaluate<T, Function>>(count,
                                            [function, x = in, y = out](std::size_t i) { y[i] = function(x[i]); });
  cpu().wait();
  for (int i = 0; i < count; ++i) {
    const long double exact = function(static_cast<long double>(in[i]));
    const T nearest = static_cast<T>(exact);
    const T unit = std::nextafter(std::fabs(nearest), limits::infinity()) - std::fabs(nearest);
    if (out[i] != nearest && !(std::isnan(out[i]) && std::isnan(exact)) &&
        !(std::fabs(out[i] - exact) <= bound * unit)) {
      std::printf("%s(%a) is %a, not %a\n", name, double{in[i]}, double{out[i]}, double{nearest});
      return;
    }
  }
}

#define CHECK_BOTH(name, bound, low, high, ...)                                                                        \
  check<float>(#name "f", bound, low, high,                                                                            \
               [](auto x) { return std::name(x __VA_OPT__(, decltype(x)(__VA_ARGS__))); });                            \
  check<double>(#name, bound, low, high, [](auto x) { return std::name(x __VA_OPT__(, decltype(x)(__VA_ARGS__))); })

// CHECK-NOT: {{.}}
// CHECK: {{^}}checked
int main() {
  CHECK_BOTH(atan2, 6, -9, 9, 0.7);
  CHECK_BOTH(cbrt, 2, -1000, 1000);
  CHECK_BOTH(cos, 4, -200000, 200000);
  CHECK_BOTH(exp, 3, -110, 110);
  CHECK_BOTH(exp2, 3, -160, 160);
  CHECK_BOTH(hypot, 4, -1e20, 1e20, 0);
  CHECK_BOTH(log, 3, 0.01, 4);
  CHECK_BOTH(log10, 3, 0.01, 400);
  CHECK_BOTH(log1p, 2, -0.9, 3);
  CHECK_BOTH(log2, 3, 0.01, 4);
  CHECK_BOTH(pow, 16, 0.01, 50, 2.7);
  CHECK_BOTH(sin, 4, -1000, 1000);
  CHECK_BOTH(tan, 5, -1000, 1000);
  std::puts("checked");
}
