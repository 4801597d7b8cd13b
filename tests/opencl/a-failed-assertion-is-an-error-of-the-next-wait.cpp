// REQUIRES: opencl
// RUN: sheath++ --targets=spirv %s -o %t && on-opencl %t | FileCheck %s
#include "../guards/Inputs/attempt.hpp"

#include <cassert>

int main() {
  sycl::queue queue;
  for (const std::size_t forbidden : {70, 1000})
    attempt(queue, "groups", [&] {
      queue.parallel_for(sycl::nd_range<1>(128, 64), [=](sycl::nd_item<1> item) {
        assert(item.get_global_id(0) != forbidden);
        // CHECK: groups: {{.*}}wait.cpp:[[@LINE-1]]: a kernel's assertion failed: item.get_global_id(0) != forbidden
        sycl::group_barrier(item.get_group());
      });
    });
  // CHECK-NEXT: groups: passes
  attempt(queue, "trap", [&] { queue.single_task([] { __builtin_trap(); }); });
  // CHECK-NEXT: trap: a kernel has stopped at an assertion or a trap
}
