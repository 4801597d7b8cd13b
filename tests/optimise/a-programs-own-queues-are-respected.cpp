// RUN: %optimise %s | FileCheck %s --check-prefix=OUT
// RUN: grep -v '^ *//' %t/result | FileCheck %s
#include <sycl/sycl.hpp>

#include <cstdio>

// CHECK-LABEL: int doubled(
// CHECK: device_loan<int>(1, queue, scratch_storage
// CHECK: memcpy(scratch.ptr, &value, sizeof value);
// CHECK: memcpy(&value, scratch.ptr, sizeof value).wait();
// CHECK-NEXT: hand_back(scratch.ptr, queue);
static int doubled(sycl::queue &queue, int value) {
  int *scratch = sycl::malloc_device<int>(1, queue);
  queue.memcpy(scratch, &value, sizeof value).wait();
  queue.single_task([=] { *scratch *= 2; }).wait();
  queue.memcpy(&value, scratch, sizeof value).wait();
  sycl::free(scratch, queue);
  return value;
}

// CHECK-LABEL: void on_a_new_queue(
// CHECK: }).wait();
static void on_a_new_queue(int *total) {
  sycl::queue queue{sycl::property::queue::in_order{}};
  queue.single_task([=] { *total = *total * 10 + 1; }).wait();
}

// CHECK-LABEL: int main(
// OUT: 8 111
int main() {
  sycl::queue queue{sycl::property::queue::in_order{}};
  int value = 1, *total = sycl::malloc_shared<int>(1, queue);
  *total = 0;
  for (int round = 0; round < 3; ++round)
    value = doubled(queue, value);
  for (int round = 0; round < 3; ++round)
    on_a_new_queue(total);
  std::printf("%d %d\n", value, *total);
  sycl::free(total, queue);
}
