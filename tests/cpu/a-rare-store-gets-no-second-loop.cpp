// A second copy of the loop, and the tests of overlap before it, would cost more than a register saves.
//
// RUN: sheath++ --targets=cpu -std=c++20 -S -emit-llvm %s -o - | FileCheck %s
// CHECK-LABEL: define {{.*}}last_peak.avx512.x16(
// CHECK: fcmp ogt <16 x float>
// CHECK-NOT: fcmp
// CHECK: {{^}}}
#include <sheath/usm_sycl.hpp>

void find_peaks(sycl::queue &queue, const float *rounds, std::size_t count, std::size_t *found) {
  queue.parallel_for<class last_peak>(1024, [=](std::size_t i) {
    for (std::size_t round = 0; round < count; ++round)
      if (rounds[1024 * round + i] > 100)
        found[i] = round;
  });
}
