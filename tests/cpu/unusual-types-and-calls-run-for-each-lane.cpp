// RUN: sheath++ --targets=cpu,spirv -std=c++20 %s -o %t && at-each-level %t | FileCheck %s
// RUN: %if opencl %{ on-opencl %t | FileCheck %s %}
#include "programs/launch.hpp"

#include <cmath>

int main() {
  // CHECK: vectors: 0 wrong
  auto *points = zeros<sycl::float4>(70);
  auto *out = zeros<double>(70);
  launch<class write_points>(1, 70, [=](int id, int *) { points[id] = sycl::float4(1, 2, 3, 4) * id; });
  launch<class read_points>(1, 64, [=](int id, int *) { out[id] = sycl::dot(points[id], points[id + 1]); });
  compare("vectors", out, 64, [](int id) { return 30 * id * (id + 1); });

  // CHECK: halves: 0 wrong
  auto *halves = zeros<sycl::half>(64);
  launch<class half_sums>(1, 64,
                          [=](int id, int *) { halves[id] = sycl::half(id) * sycl::half(0.1F) + sycl::half(9); });
  compare("halves", halves, 64, [](int id) { return sycl::half(id) * sycl::half(0.1F) + sycl::half(9); });

  // CHECK: several results: 0 wrong
  const auto several = [](int id) {
    int exponent = 0;
    int product = 0;
    const double fraction = std::frexp(id * 1.5, &exponent);
    const bool overflows = __builtin_mul_overflow(id, 1 << 26, &product);
    const auto wide = static_cast<unsigned __int128>(id) << 90;
    return fraction + exponent + product + overflows + std::fmod(id, 2.5) + static_cast<double>(wide / 3 % 1000);
  };
  launch<class results>(1, 64, [=](int id, int *) { out[id] = several(id); });
  compare("several results", out, 64, several);

  // CHECK: jumps into a loop: 0 wrong
  const auto tangled = [](int id) {
    int steps = 0;
    if (id % 3 == 0)
      goto halve;
  count:
    ++steps;
  halve:
    id /= 2;
    if (id != 0)
      goto count;
    return steps;
  };
  launch<class irreducible>(1, 64, [=](int id, int *) { out[id] = tangled(id); });
  compare("jumps into a loop", out, 64, tangled);

  // CHECK-COUNT-3: the same line
  // CHECK-NEXT: item 40 has 20.5
  // CHECK-NEXT: item 41 has 21.0
  // CHECK-NOT: {{.}}
  launch<class printing>(1, 64, [=](int id, int *) {
    if (id < 3)
      std::printf("%s line\n", "the same");
    if (id / 2 == 20)
      std::printf("item %d has %.1f\n", id, id * 0.5 + 0.5);
  });
}
