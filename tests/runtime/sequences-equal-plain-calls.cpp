// RUN: sheath++ -I %root/tests %s -o %t
// RUN: %t
// RUN: %if opencl %{ on-opencl %t %}
// RUN: env STAND_IN_COUNT=1 on-stand-in %t | FileCheck %s
//
// Arguments that change are patched into a graph; they do not cause a new one.
// CHECK-DAG: cuGraphInstantiateWithFlags 10{{$}}
// CHECK-DAG: cuGraphExecDestroy 10{{$}}
// CHECK-DAG: cuGraphExecKernelNodeSetParams {{[1-9]}}
// CHECK-DAG: cuMemHostRegister_v2 [[PINS:[0-9]+]]
// CHECK-DAG: cuMemHostUnregister [[PINS]]
#include "sycl/check.hpp"

#include <sheath/pin.hpp>
#include <sheath/sequence.hpp>

namespace {

constexpr int count = 3000;

/// Neighbours that share pages.
struct {
  char before[100];
  int input[count];
  int unpinned[count];
  int output[count];
  int scratch[count];
} arrays;

void add(sycl::queue &queue, int *data, int items, int amount) {
  queue.parallel_for(items, [=](int i) { data[i] += amount; });
}

void a_step_sees_new_inputs_and_arguments(sycl::queue &queue, int *data) {
  sheath::recorded_sequence sequence;
  for (int step = 0; step < 70; ++step) {
    arrays.input[0] = arrays.input[count - 1] = step;
    const int items = step < 6 ? count : 10;
    sequence.run(queue, [&] {
      queue.copy(arrays.input, data, count);
      add(queue, data, count, 1);
      add(queue, data, items, step / 2 * 10);
      queue.copy(data, arrays.output, count).wait();
      const int decided = arrays.output[0] * 100;
      queue.fill(data, 0L, count / 2);
      add(queue, data, count, decided);
      queue.copy(data, arrays.scratch, count);
    });
    queue.wait();
    EXPECT(arrays.output[0] == step + 1 + step / 2 * 10 && arrays.scratch[count - 1] == arrays.output[0] * 100);
    EXPECT(arrays.output[count - 1] == (step < 6 ? arrays.output[0] : step + 1));
  }
}

/// It makes no graph.
void a_short_loop_of_changing_arguments_is_sent_plainly(sycl::queue &queue) {
  const shared_array<int> total(queue, 1);
  total[0] = 0;
  sheath::recorded_sequence sequence;
  for (int step = 0; step < 10; ++step)
    sequence.run(queue, [&] { add(queue, total.data, 1, step); });
  queue.wait();
  EXPECT(total[0] == 45);
}

void branches_and_foreign_commands_are_kept(sycl::queue &queue, int *data) {
  sheath::recorded_sequence sequence;
  sycl::queue other;
  for (int step = 0; step < 9; ++step) {
    const sheath::recorded_sequence::scope recording(queue, sequence);
    queue.memset(data, 0, count * sizeof(int));
    for (int i = 0; i < 2 + step / 3; ++i)
      add(queue, data, count, 1);
    queue.copy(data, arrays.unpinned, count);
    queue.submit([&](sycl::handler &handler) { handler.host_task([] { ++arrays.unpinned[0]; }); }).wait();
    const sycl::event back = queue.copy(arrays.unpinned, data, count);
    const sycl::event doubled = queue.single_task(back, [=] { data[0] *= 2; });
    other.copy(data, arrays.output, count, doubled).wait();
    EXPECT(arrays.output[0] == 2 * (3 + step / 3) && arrays.output[count - 1] == 2 + step / 3);
  }
}

void memory_may_be_replaced_between_steps(sycl::queue &queue) {
  sheath::recorded_sequence sequence;
  for (int round = 0; round < 2; ++round) {
    const shared_array<int> fresh(queue, count);
    for (int step = 0; step < 3; ++step)
      sequence.run(queue, [&] {
        for (int i = 0; i < 3; ++i)
          add(queue, fresh.data, count, 1);
      });
    queue.wait();
    EXPECT(fresh[count - 1] == 9);
  }
}

/// Independent commands run side by side, and which are independent changes from step to step.
void every_dependence_is_kept(sycl::queue &queue) {
  const shared_array<int> a(queue, 1), b(queue, 1), c(queue, 1);
  const shared_array<int *> table(queue, 1);
  table[0] = c.data;
  const auto combine = [&](int *to, const int *from, int digit) {
    queue.single_task([=] { *to = *from * 10 + digit; });
  };
  sheath::recorded_sequence sequence;
  for (int step = 0; step < 6; ++step) {
    const bool crossed = step == 4;
    sequence.run(queue, [&] {
      queue.fill(a.data, 1, 1);
      queue.fill(b.data, 2, 1);
      combine(c.data, a.data, 3);
      combine(a.data, b.data, 4);
      combine(b.data, crossed ? a.data : b.data, 5);
      queue.single_task([through = table.data] { **through += 100; });
      queue.copy(c.data, arrays.input, 1);
      combine(arrays.output, arrays.input, 6);
      queue.memcpy(arrays.input, b.data, 1);
    });
    queue.wait();
    EXPECT(a[0] == 24 && b[0] == (crossed ? 245 : 25) && arrays.output[0] == 1136 && arrays.input[0] == b[0]);
  }
}

void kernels_reach_pinned_arrays(sycl::queue &queue) {
  const sheath::pinned_range all(queue, &arrays, sizeof arrays); // around ranges that are pinned already
  const sheath::pinned_range again(queue, arrays.unpinned, sizeof arrays.unpinned);
  arrays.unpinned[0] = arrays.unpinned[count - 1] = 5;
  EXPECT(all.is_pinned() && again.device_pointer() == arrays.unpinned);
  add(queue, static_cast<int *>(again.device_pointer()), count, 2);
  queue.wait();
  EXPECT(arrays.unpinned[0] == 7 && arrays.unpinned[count - 1] == 7);
}

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  int *data = sycl::malloc_device<int>(count, queue);
  const sheath::pinned_range pins[] = {{queue, arrays.input, sizeof arrays.input},
                                       {queue, arrays.output, sizeof arrays.output},
                                       {queue, arrays.scratch, sizeof arrays.scratch}};
  a_step_sees_new_inputs_and_arguments(queue, data);
  a_short_loop_of_changing_arguments_is_sent_plainly(queue);
  branches_and_foreign_commands_are_kept(queue, data);
  memory_may_be_replaced_between_steps(queue);
  every_dependence_is_kept(queue);
  kernels_reach_pinned_arrays(queue);
  sycl::free(data, queue);
  return finish();
}
