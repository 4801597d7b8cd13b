// RUN: sheath++ %s -o %t && %t | FileCheck %s
// RUN: on-stand-in %t | FileCheck %s
// RUN: %if opencl %{ on-opencl %t | FileCheck %s %}
// RUN: sheath++ -O0 --targets=cpu %s -o %t && env SHEATH_DEVICE=cpu %t | FileCheck %s
#include "Inputs/attempt.hpp"

#include <sheath/portable/usm_buffer.hpp>

class shift;

int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  int *data = sycl::malloc_host<int>(100, q);
  q.fill(data, 0, 100);

  // CHECK: .cpp:[[#@LINE+1]]: out of bounds in kernel shift: work-item 99 writes data[100], but data has 100
  attempt(q, "end", [&] { q.parallel_for<shift>(100, [=](sycl::id<1> i) { data[i + 1] = 1; }); });
  // CHECK: afterwards: passes
  attempt(q, "afterwards", [&] { q.fill(data, 0, 100); });

  // CHECK: work-item (x 0, y 2, z 0) reads middle[-11], but the indices of middle run from -10 to 89
  attempt(q, "interior", [&] {
    q.parallel_for(sycl::range(3, 4), [=, middle = data + 10](sycl::id<2> at) {
      data[50] = middle[static_cast<int>(at[1] - 5 * at[0]) - 1];
    });
  });

  // CHECK: writes part[10], but part has 10 elements
  const sheath::USMBuffer<int> part{data, 10};
  attempt(q, "extent", [&] { q.single_task([=] { part.ptr[10] = 7; }); });
  // CHECK: untouched 0
  std::printf("untouched %d\n", data[10]);

  // The access is in a header, but the line is the program's.
  // CHECK: .cpp:[[#@LINE+2]]: {{.*}} writes data[100]
  using atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;
  attempt(q, "atomic", [&] { q.single_task([=] { atomic(data[100]).fetch_add(1); }); });

  // CHECK: reads 8 bytes at data[99], but data has 100 elements
  attempt(q, "wide", [&] { q.single_task([=] { __builtin_memcpy(data, data + 99, 8); }); });

  const auto touch = [&](int *pointer) { q.single_task([=] { *pointer = 1; }); };
  // CHECK: writes pointer[0], but pointer is null
  attempt(q, "null", [&] { touch(nullptr); });
  // CHECK: writes pointer[0], but pointer has been freed
  sycl::free(data, q);
  attempt(q, "stale", [&] { touch(data); });
}
