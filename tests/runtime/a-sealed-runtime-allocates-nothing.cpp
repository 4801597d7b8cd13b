// Even what runs for the first time after the seal allocates nothing, and every attempt to is a fault.
//
// RUN: sheath++ -I %root/tests --targets=cpu,compute_75,spirv %s -o %t \
// RUN:   -Wl,--wrap=_ZN6sheath4sealEv,--wrap=printf %libraries/liballocation-counter.a
// RUN: env SHEATH_DEVICE=cpu %t | FileCheck %s
// RUN: env SHEATH_DEVICE=cpu SHEATH_CPU_THREADS=5 SHEATH_DEADLINE_MS=600000 %t | FileCheck %s
// RUN: env STAND_IN_COUNT=1 on-stand-in %t | FileCheck %s --check-prefixes=CHECK,GRAPH
// RUN: %if opencl %{ on-opencl %t | FileCheck %s %}
// CHECK: allocations after the seal: 0,
// GRAPH: cuGraphLaunch 4
//
// RUN: env SHEATH_DEVICE=cpu %t own | FileCheck %s --check-prefix=COUNTED
// COUNTED: allocations after the seal: 1,
//
// RUN: for attempt in memory pin queue task buffer; do \
// RUN:   exits 1 env SHEATH_DEVICE=cpu %t $attempt 2>&1 | FileCheck %s --check-prefix=REFUSED || exit 1; \
// RUN: done
// REFUSED: sheath: fault (sealed): {{.+}} is not allowed after sheath::seal()
#include "sycl/check.hpp"

#include <sheath/deadline.hpp>
#include <sheath/pin.hpp>
#include <sheath/seal.hpp>
#include <sheath/sequence.hpp>

#include <atomic>
#include <string_view>
#include <thread>

namespace {

constexpr int length = 4096;
void *volatile escaped = nullptr;

void add_and_reverse(sycl::queue &queue, int *data, int amount) {
  queue.parallel_for(length, [=](int i) { data[i] += amount; });
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<int> kept(64, handler);
    handler.parallel_for(sycl::nd_range<1>(length, 64), [=](sycl::nd_item<1> item) {
      kept[item.get_local_id()] = data[item.get_global_id()];
      sycl::group_barrier(item.get_group());
      data[item.get_global_id()] = kept[63 - item.get_local_id()];
    });
  });
  queue.memset(data + length, 0, sizeof(int));
}

int sum_of(sycl::queue &queue, int *data) {
  queue.parallel_for(length, sycl::reduction(data + length, sycl::plus<>()), [=](int i, auto &sum) { sum += data[i]; })
      .wait();
  return data[length];
}

void attempt(std::string_view what, sycl::queue &queue) {
  static int plain = 0;
  if (what == "own")
    escaped = std::malloc(1);
  else if (what == "memory")
    escaped = sycl::malloc_device<int>(1, queue);
  else if (what == "pin")
    sheath::pinned_range(queue, &plain, sizeof plain);
  else if (what == "queue")
    sycl::queue().wait();
  else if (what == "task")
    queue.submit([](sycl::handler &handler) { handler.host_task([] {}); });
  else if (what == "buffer")
    sycl::buffer<int>(&plain, 1);
}

} // namespace

int main(int argc, char **argv) {
  sycl::queue queue{sycl::property::queue::in_order()};
  sycl::queue unordered;
  const shared_array<int> numbers(queue, length + 1);
  int *marks = sycl::malloc_shared<int>(20, queue);
  EXPECT(sum_of(queue, numbers.data) == 0); // a queue's scratch memory is the one thing that needs a first use
  std::atomic<bool> may_start = false;
  std::thread late([&] {
    may_start.wait(false);
    queue.parallel_for(length, [data = numbers.data](int i) { ++data[i]; }).wait();
  });
  std::vector<sycl::event> many(20);

  sheath::seal();
  sheath::seal();
  attempt(argc > 1 ? argv[1] : "", queue);
  sheath::recorded_sequence sequence;
  for (int step = 1; step <= 68; ++step) { // the last four are a graph
    sequence.run(queue, [&] { add_and_reverse(queue, numbers.data, step); });
    sheath::wait_within(queue, std::chrono::minutes(10));
  }
  may_start = true;
  may_start.notify_one();
  late.join();
  for (int i = 0; i < 20; ++i)
    many[i] = unordered.single_task([=] { marks[i] = i; });
  queue.single_task(many, [=] { marks[0] = marks[19]; }).wait();
  EXPECT(marks[0] == 19);
  sycl::free(marks, queue);
  std::printf("sum %d\n", sum_of(queue, numbers.data));
  EXPECT(numbers[length] == (68 * 69 / 2 + 1) * length);
  return finish();
}
