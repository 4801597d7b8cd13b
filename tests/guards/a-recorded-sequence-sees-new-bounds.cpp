// RUN: sheath++ %s -o %t && %t | FileCheck %s
// RUN: on-stand-in %t | FileCheck %s
// RUN: %if opencl %{ on-opencl %t | FileCheck %s %}
#include "Inputs/attempt.hpp"

#include <sheath/sequence.hpp>

int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  int *data = sycl::malloc_device<int>(64, q);
  int *other = sycl::malloc_device<int>(64, q);
  sheath::recorded_sequence sequence;
  const auto step = [&](int shift) {
    attempt(q, "step", [&] {
      sequence.run(q, [&] {
        q.fill(data, 1, 64);
        q.parallel_for(32, [=](sycl::id<1> i) { data[i + shift] = other[i]; });
      });
    });
  };
  // CHECK-COUNT-3: step: passes
  // CHECK-NEXT: writes data[64]
  // CHECK-NEXT: step: passes
  for (const int shift : {0, 0, 32, 33, 0})
    step(shift);
  // CHECK-NEXT: other has been freed
  sycl::free(other, q);
  step(0);
  sycl::free(data, q);
}
