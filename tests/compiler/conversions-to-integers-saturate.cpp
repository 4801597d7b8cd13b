// RUN: sheath++ -O2 --targets=cpu,spirv %s -o %t && SHEATH_DEVICE=cpu %t | FileCheck %s
// RUN: %if opencl %{ on-opencl %t | FileCheck %s %}
// CHECK: 2147483647 4294967295 9223372036854775807 255
// CHECK-NEXT: -2147483648 0 -9223372036854775808 0
// CHECK-NEXT: 0 0 0 0
// CHECK-NEXT: -3 0 -3 0
// CHECK-NEXT: 200 200 200 200
#include <sycl/sycl.hpp>

#include <array>
#include <cstdio>
#include <limits>

int main() {
  using limits = std::numeric_limits<float>;
  const std::array reals{limits::infinity(), -1e30F, limits::quiet_NaN(), -3.5F, 200.75F};
  sycl::queue queue;
  auto *results = sycl::malloc_shared<std::array<long, 4>>(reals.size(), queue);
  queue
      .parallel_for(reals.size(),
                    [=](std::size_t index) {
                      const float real = reals[index];
                      results[index] = {static_cast<int>(real), static_cast<unsigned>(real), static_cast<long>(real),
                                        static_cast<unsigned char>(real)};
                    })
      .wait();
  for (std::size_t index = 0; index < reals.size(); ++index)
    std::printf("%ld %ld %ld %ld\n", results[index][0], results[index][1], results[index][2], results[index][3]);
  sycl::free(results, queue);
}
