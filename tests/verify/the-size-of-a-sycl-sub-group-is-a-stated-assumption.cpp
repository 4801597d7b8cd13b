// RUN: sheath verify %s | FileCheck %s
#include <sycl/sycl.hpp>

// CHECK: race proved, divergence proved, bounds proved
// CHECK: assumes a sub-group has 32 work-items
void exchange(sycl::queue &queue, int *data) {
  queue.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
    data[item.get_local_id(0)] = 1;
    sycl::group_barrier(item.get_sub_group());
    data[item.get_local_id(0) ^ 16] = 2;
  });
}
