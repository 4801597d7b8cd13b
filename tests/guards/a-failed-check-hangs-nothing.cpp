// RUN: sheath++ %s -o %t && %t | FileCheck %s
// RUN: at-each-level %t | FileCheck %s
// RUN: %if opencl %{ on-opencl %t | FileCheck %s %}
#include "Inputs/attempt.hpp"

using atomic = sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device>;

int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  int *data = sycl::malloc_device<int>(256, q);
  int *lock = sycl::malloc_device<int>(1, q);
  const sycl::nd_range<1> shape(256, 64);
  q.fill(data, 1, 256);
  q.fill(lock, 0, 1);

  // CHECK: barrier: {{.*}} reads data[256]
  attempt(q, "barrier", [&] {
    q.parallel_for(shape, [=](sycl::nd_item<1> item) {
      int sum = 0;
      for (int round = 0; round < *lock + 3; ++round)
        sum += sycl::reduce_over_group(item.get_group(), data[item.get_global_id(0) + 1], sycl::plus<>());
      if (sum < 0)
        *lock = sum;
    });
  });

  // CHECK: search: {{.*}} reads data[256]
  attempt(q, "search", [&] {
    q.single_task([=] {
      std::size_t i = 0;
      while (data[i] != 5)
        ++i;
      data[0] = static_cast<int>(i);
    });
  });

  // The flag that all the others wait for is never set.
  // CHECK: flag: {{.*}} writes lock[1]
  attempt(q, "flag", [&] {
    q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      if (item.get_local_id(0) == 0)
        atomic(lock[data[7]]).store(1);
      while (atomic(*lock).load() == 0) {
      }
    });
  });

  // CHECK: lock: {{.*}} writes data[256]
  attempt(q, "lock", [&] {
    q.parallel_for(shape, [=](sycl::nd_item<1> item) {
      while (atomic(*lock).exchange(1) != 0) {
      }
      for (std::size_t i = 255; item.get_global_id(0) == 3 && data[7] != 0; ++i)
        data[i] = 1;
      atomic(*lock).store(0);
    });
  });
  sycl::free(data, q);
  sycl::free(lock, q);
}
