// RUN: sheath++ -fno-exceptions --targets=cpu %s -o %t
// RUN: exits 1 env SHEATH_DEVICE=cpu %t 2>&1 | FileCheck %s
// RUN: exits 1 env SHEATH_DEVICE=cpu %t no-wait 2>&1 | FileCheck %s
// RUN: sheath++ -fno-exceptions -fno-guards --targets=cpu %s -o %t && env SHEATH_DEVICE=cpu %t
#include <sheath/portable/usm_buffer.hpp>
#include <sycl/sycl.hpp>

int main(int argc, char ** /*argv*/) {
  sycl::queue q;
  float *data = sycl::malloc_device<float>(100, q);
  const sheath::USMBuffer<float> part{data, 50};
  // CHECK: sheath: fault (kernel): {{.*}}.cpp:[[#@LINE+1]]: {{.*}} work-item 50 writes part[50]
  const auto kernel = [=](sycl::id<1> i, auto &sum) { sum += part.ptr[i] = 1; };
  q.parallel_for(51, sycl::reduction(data + 99, sycl::plus<>()), kernel);
  if (argc == 1)
    q.wait();
}
