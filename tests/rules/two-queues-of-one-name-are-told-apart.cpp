// Each round of the loop has a queue of its own, so nothing orders the rounds.
// RUN: not sheath check %s | FileCheck %s
// CHECK: {{^}}concurrency.queue-order {{ *(violated|undecided)}}
#include <sycl/sycl.hpp>

int main() {
  const sycl::device device;
  sycl::queue first(device, sycl::property::queue::in_order());
  int *cell = sycl::malloc_device<int>(1, first);
  for (int round = 0; round < 4; ++round) {
    sycl::queue queue(first.get_context(), device, sycl::property::queue::in_order());
    queue.single_task<class set>([=] { *cell = round; });
  }
  sycl::queue queue(device, sycl::property::queue::in_order());
  queue.wait();
}
