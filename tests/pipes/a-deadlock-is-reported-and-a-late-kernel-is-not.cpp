// RUN: sheath++ --targets=cpu -O0 %s -o %t
// RUN: env SHEATH_DEVICE=cpu %t | FileCheck %s
// RUN: env SHEATH_DEVICE=cpu exits 1 %t buffer 2>&1 | FileCheck %s --check-prefix=FAULT
// RUN: env SHEATH_DEVICE=cpu exits 1 %t exit 2>&1 | FileCheck %s --check-prefix=FAULT
// FAULT: deadlock: kernel {{.*}}take waits to read a pipe that holds 0 of 2
#include "../sycl/check.hpp"

#include <chrono>
#include <thread>

namespace {

constexpr auto blocking = sycl::target::blocking_pipe;
using channel = sycl::pipe<int>;

void give(sycl::queue &queue, const channel &pipe, int count) {
  queue.submit([&](sycl::handler &group) {
    const auto to = pipe.get_access<sycl::access_mode::write, blocking>(group);
    group.single_task<class give>([=] {
      for (int i = 0; i < count; ++i)
        to << i;
    });
  });
}

void take(sycl::queue &queue, const channel &pipe, int count, sycl::buffer<int> &sum) {
  queue.submit([&](sycl::handler &group) {
    const auto from = pipe.get_access<sycl::access_mode::read, blocking>(group);
    const sycl::accessor out(sum, group);
    group.single_task<class take>([=] {
      out[0] = 0;
      for (int i = 0; i < count; ++i)
        out[0] += from.read();
    });
  });
}

void retry(sycl::queue &queue, const channel &pipe) {
  queue.submit([&](sycl::handler &group) {
    const auto to = pipe.get_access<sycl::access_mode::write>(group);
    group.single_task<class retry>([=] {
      for (int i = 0; i < 3; ++i)
        while (!to.write(i)) {
        }
    });
  });
}

void report_wait(const char *name, sycl::queue &queue) {
  try {
    queue.wait();
    std::printf("%s: done\n", name);
  } catch (const sycl::exception &error) {
    EXPECT(error.code() == sycl::errc::kernel);
    std::printf("%s: %s\n", name, error.what());
  }
}

void pause_a_while() { std::this_thread::sleep_for(std::chrono::milliseconds(150)); }

} // namespace

int main(int argc, char **argv) {
  sycl::queue queue;
  sycl::buffer<int> sum(1);
  if (argc > 1) {
    int result = 0;
    sycl::buffer<int> written_back(&result, 1);
    take(queue, channel(2), 1, argv[1][0] == 'b' ? written_back : sum);
    return 0;
  }

  // CHECK: no reader: deadlock: kernel {{.*}}give waits to write a pipe that holds 2 of 2; and the host waits
  give(queue, channel(2), 3);
  report_wait("no reader", queue);

  // CHECK: in order: deadlock: kernel {{.*}}give waits to write
  sycl::queue ordered{sycl::property::queue::in_order()};
  const channel behind(2);
  give(ordered, behind, 5);
  take(ordered, behind, 2, sum);
  report_wait("in order", ordered);

  // CHECK: joined: deadlock: kernel {{.*}}take waits to read a pipe that holds 0 of 2
  take(queue, channel(2), 1, sum);
  std::thread([&] { report_wait("joined", queue); }).join();

  // CHECK: retry: deadlock: kernel {{.*}}retry keeps trying to write a pipe that holds 2 of 2
  retry(queue, channel(2));
  report_wait("retry", queue);

  // CHECK: late host: done
  const channel pipe(2);
  take(queue, pipe, 10, sum);
  pause_a_while();
  give(queue, pipe, 10);
  report_wait("late host", queue);

  // CHECK: late thread: done
  take(queue, pipe, 10, sum);
  std::thread other([&] {
    pause_a_while();
    give(queue, pipe, 10);
  });
  report_wait("late thread", queue);
  other.join();

  // CHECK: late host task: done
  take(queue, pipe, 10, sum);
  ordered.submit([&](sycl::handler &group) { group.host_task(pause_a_while); });
  give(ordered, pipe, 10);
  report_wait("late host task", queue);
  EXPECT(sycl::host_accessor(sum)[0] == 45);
  return finish();
}
