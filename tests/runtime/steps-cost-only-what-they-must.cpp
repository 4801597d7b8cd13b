// RUN: sheath++ -I %root/tests --targets=cpu,compute_75,spirv %s -o %t
// RUN: env SHEATH_DEVICE=cpu %t
// RUN: %if opencl %{ on-opencl %t %}
//
// On a GPU a step is its launches and its wait, with no event. The program's code and the runtime's own load once each.
// RUN: env -u SHEATH_SHARED_MEMORY STAND_IN_COUNT=1 on-stand-in %t > %t.out
// RUN: FileCheck %s --check-prefixes=CHECK,MANAGED --implicit-check-not=cuEvent < %t.out
// CHECK: cuLaunchKernel 2002
// MANAGED: cuMemAllocManaged 1
// CHECK: cuModuleLoadData 2
// CHECK: cuStreamWriteValue32 1003
//
// Shared memory is pinned where that is asked for, and where managed memory cannot be shared while kernels run.
// RUN: env STAND_IN_COUNT=1 SHEATH_SHARED_MEMORY=pinned on-stand-in %t | FileCheck %s --implicit-check-not=Managed
// RUN: env -u SHEATH_SHARED_MEMORY STAND_IN_COUNT=1 STAND_IN_ARCHITECTURE=87 on-stand-in %t \
// RUN:   | FileCheck %s --implicit-check-not=Managed
#include "sycl/check.hpp"

#include <atomic>
#include <chrono>
#include <ctime>
#include <thread>

extern "C" void *__libc_malloc(std::size_t);

namespace {

std::atomic<long> allocations = 0;

void step(sycl::queue &queue, int *data) {
  const sycl::event first = queue.parallel_for(4096, [=](int i) { ++data[i]; });
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<int> kept(64, handler);
    handler.depends_on({first, first});
    handler.parallel_for(sycl::nd_range<1>(4096, 64), [=](sycl::nd_item<1> item) {
      kept[item.get_local_id()] = data[item.get_global_id()];
      sycl::group_barrier(item.get_group());
      data[item.get_global_id()] = kept[63 - item.get_local_id()] + 1;
    });
  });
  queue.memset(data + 4096, 0, 4).wait();
}

} // namespace

extern "C" void *malloc(std::size_t bytes) {
  ++allocations;
  return __libc_malloc(bytes);
}

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  const shared_array<int> numbers(queue, 4097);
  step(queue, numbers.data);
  const long before = allocations;
  for (int i = 0; i < 1000; ++i)
    step(queue, numbers.data);
  EXPECT(numbers[4095] == 2002);
  EXPECT(before > 0 &&
         (allocations == before || queue.get_backend() != sycl::backend::ext_sheath_cpu)); // a driver has its own

  // An idle runtime takes no processor time. A thread that spun would take most of the 300 ms.
  const std::clock_t idle_since = std::clock();
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  EXPECT(std::clock() - idle_since < CLOCKS_PER_SEC / 20);
  queue.memset(numbers.data, 0, 4).wait();
  return finish();
}
