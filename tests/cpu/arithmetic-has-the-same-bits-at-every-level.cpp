// RUN: sheath++ --targets=cpu,spirv -std=c++20 -ffp-contract=off %s -o %t && at-each-level %t | FileCheck %s
// RUN: %if opencl %{ on-opencl %t | FileCheck %s %}
#include "programs/launch.hpp"

#include <cmath>
#include <random>

template <class T>
T formula(T a, T b) {
  return std::fma(a, b, a * b * T(-1)) + (a * b + b) / a + std::sqrt(std::fabs(b)) * std::round(a / T(3));
}

template <class T>
struct reals;

template <class T>
void check(const char *name) {
  constexpr int count = 4096;
  T *in = zeros<T>(count + 1);
  T *out = zeros<T>(count);
  std::minstd_rand random; // NOLINT(bugprone-random-generator-seed): a failure must repeat
  std::generate_n(in, count + 1, [&] { return std::uniform_real_distribution<T>(-50, 50)(random); });
  cpu().parallel_for<reals<T>>(count, [=](std::size_t i) { out[i] = formula(in[i], in[i + 1]); }).wait();
  compare(name, out, count, [&](int i) { return formula(in[i], in[i + 1]); });
}

int main() {
  // CHECK: float: 0 wrong
  // CHECK: double: 0 wrong
  check<float>("float");
  check<double>("double");
}
