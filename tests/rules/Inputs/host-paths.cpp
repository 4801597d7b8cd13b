#include "sheath.hpp"

static sycl::queue &queue() { return sheath::default_queue(); }

/// The size is an input, the host writes one buffer in a nest of loops, and a kernel writes the other.
static void sizes_from_outside(int count) {
  if (count < 1 || count > 1000)
    return;
  const auto in = sheath::shared_buffer<float>(count, queue());
  const auto table = sheath::shared_buffer<float>(12, queue());
  const auto out = sheath::device_buffer<float>(count, queue());
  for (int i = 0; i < count; ++i)
    in.ptr[i] = i;
  for (int row = 0; row < 3; ++row)
    for (int column = 0; column < 4; ++column)
      table.ptr[4 * row + column] = 1;
  queue().parallel_for<class scale>(count, [=](sycl::id<1> i) { out.ptr[i] = in.ptr[i] * table.ptr[i % 12]; });
  queue().copy(out.ptr, in.ptr, count).wait();
  sycl::free(in.ptr, queue());
  sycl::free(table.ptr, queue());
  sycl::free(out.ptr, queue());
}

static void a_loop_that_skips() {
  const auto cells = sheath::shared_buffer<int>(8, queue());
  for (int i = 0; i < 8; ++i) {
    if (i == 5)
      continue;
    cells.ptr[i] = 0;
  }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: cannot tell whether all that this reads of 'cells'
  std::printf("%d\n", cells.ptr[5]);
  sycl::free(cells.ptr, queue());
}

static void a_sum_that_never_starts() {
  const auto sum = sheath::device_buffer<unsigned>(1, queue());
  for (int round = 0; round < 10; ++round)
    // CHECK: :[[@LINE+1]]:{{.*}} error: this reads a part of 'sum' that nothing has written
    queue().single_task<class add>([=] { *sum.ptr += 1; });
  queue().wait();
  sycl::free(sum.ptr, queue());
}

static void faults_on_some_paths() {
  const auto cells = sheath::shared_buffer<int>(8, queue());
  queue().fill(cells.ptr, 0, 8);
  if (std::getchar() == 'w')
    queue().wait();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the host writes 'cells' while a command may still be using it
  cells.ptr[0] = 1;
  queue().wait();
  if (std::getchar() == 'x')
    sycl::free(cells.ptr, queue());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'cells' may be freed a second time
  sycl::free(cells.ptr, queue());
}

static void an_index_from_outside(int index) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'cells' is never freed
  const auto cells = sheath::shared_buffer<int>(8, queue());
  if (index >= 0 && index <= 8)
    // CHECK: :[[@LINE+1]]:{{.*}} error: this access overruns 'cells' when {{.*}} = 8
    cells.ptr[index] = 0;
}

static void a_loop_over_data() {
  const auto cells = sheath::device_buffer<unsigned>(2, queue());
  queue().fill(cells.ptr, 3U, 2);
  queue().single_task<class repeat>([=] {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: cannot find a bound on this loop
    for (unsigned round = 0; round < cells.ptr[0]; ++round)
      cells.ptr[1] += round;
  });
  queue().wait();
  sycl::free(cells.ptr, queue());
}

int main(int argc, char **argv) {
  const int number = std::atoi(argv[1]);
  if (argc == 2)
    sizes_from_outside(number);
  else if (argc == 3)
    a_loop_that_skips();
  else if (argc == 4)
    a_sum_that_never_starts();
  else if (argc == 5)
    faults_on_some_paths();
  else if (argc == 6)
    an_index_from_outside(number);
  else
    a_loop_over_data();
}
