// RUN: sheath++ --targets=cpu %s %S/Inputs/external.cpp -o %t && env SHEATH_DEVICE=cpu %t | FileCheck %s
#include "Inputs/attempt.hpp"

SYCL_EXTERNAL void put(int *to, int index);

int main() {
  sycl::queue q;
  int *data = sycl::malloc_device<int>(8, q);
  // CHECK: passes
  // CHECK: external.cpp:3: {{.*}} writes data[8]
  for (const int count : {8, 9})
    attempt(q, "put", [&] { q.parallel_for(count, [=](sycl::id<1> i) { put(data, static_cast<int>(i)); }); });
  sycl::free(data, q);
}
