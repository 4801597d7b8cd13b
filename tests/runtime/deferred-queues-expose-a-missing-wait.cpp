// RUN: sheath++ --targets=cpu %s -o %t
// RUN: env SHEATH_DEVICE=cpu SHEATH_CPU_QUEUE=deferred %t | FileCheck %s
#include <sycl/sycl.hpp>

#include <cstdio>

namespace {

sycl::event store(sycl::queue &queue, int *target, int value) {
  return queue.single_task([=] { *target = value; });
}

/// A global, which is built before `main` and uses its queue after it.
struct late_user {
  ~late_user() {
    store(queue, value, 9).wait();
    std::printf("after main: %d\n", *value);
    sycl::free(value, queue);
  }

  sycl::queue queue;
  int *value = sycl::malloc_shared<int>(1, queue);
} global;

} // namespace

int main() {
  sycl::queue ordered{sycl::property::queue::in_order()};
  sycl::queue unordered;
  int *data = sycl::malloc_shared<int>(5, ordered);
  ordered.memset(data, 0, 5 * sizeof(int)).wait();
  const auto show = [&] { std::printf("%d %d %d %d %d\n", data[0], data[1], data[2], data[3], data[4]); };

  store(ordered, data, 1);
  sycl::event second = store(ordered, data + 1, 2);
  store(ordered, data + 2, 3);
  store(unordered, data + 3, 4);
  sycl::event fifth = store(unordered, data + 4, 5);
  show(); // CHECK: 0 0 0 0 0
  second.wait();
  show(); // CHECK-NEXT: 1 2 0 0 0
  fifth.wait();
  show(); // CHECK-NEXT: 1 2 0 0 5

  int source = 6;
  ordered.copy(&source, data, 1);
  source = 7;
  ordered.wait();
  unordered.wait();
  show(); // CHECK-NEXT: 7 2 3 4 5

  unsigned copied = 0;
  ordered.memcpy(&copied, data, sizeof copied);
  sycl::free(data, ordered);
  ordered.wait();
  std::printf("freed: %x\n", copied); // CHECK-NEXT: freed: dddddddd

  global.queue.submit([](sycl::handler &handler) { handler.host_task([] { std::puts("never waited for"); }); });
  // CHECK-DAG: after main: 9
  // CHECK-DAG: never waited for
}
