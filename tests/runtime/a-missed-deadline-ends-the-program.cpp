// A kernel that never ends, on the CPU's waiting thread too, hangs no kind of wait.
//
// RUN: sheath++ --targets=cpu,compute_75,spirv %s -o %t
// RUN: for device in "env SHEATH_DEVICE=cpu" "env SHEATH_DEVICE=cpu SHEATH_CPU_QUEUE=deferred" on-stand-in \
// RUN:     %if opencl %{ on-opencl %}; do \
// RUN:   for wait in queue event copy full exit; do \
// RUN:     exits 1 env SHEATH_DEADLINE_MS=40 $device timeout 20 %t $wait 2>&1 | FileCheck %s || exit 1; \
// RUN:   done; \
// RUN:   for wait in within block default; do \
// RUN:     exits 1 $device timeout 20 %t $wait 2>&1 | FileCheck %s || exit 1; \
// RUN:   done; \
// RUN: done
// CHECK: sheath: fault (missed_deadline): {{.+}} did not end within its deadline of 40 ms
//
// A handler may exit although destructors would wait, and it cannot hang in a wait of its own.
// RUN: exits 7 env SHEATH_DEVICE=cpu timeout 20 %t exiting | FileCheck %s --check-prefix=OWN
// RUN: exits 1 env SHEATH_DEVICE=cpu timeout 20 %t waiting 2>&1 | FileCheck %s --check-prefixes=OWN,WAITING
// OWN-DAG: safe state after missed_deadline
// WAITING-DAG: the handler of a missed deadline may not use a device
//
// A thread's own deadline takes the place of the default.
// RUN: env SHEATH_DEVICE=cpu SHEATH_DEADLINE_MS=1 %t patient
// RUN: exits 1 env SHEATH_DEADLINE_MS=soon %t queue 2>&1 | FileCheck %s --check-prefix=SETTING
// SETTING: sheath: fault (invalid): SHEATH_DEADLINE_MS is 'soon', but must be from 1 to
#include <sheath/deadline.hpp>
#include <sycl/sycl.hpp>

#include <cstdio>
#include <string_view>
#include <thread>

using namespace std::chrono_literals;

namespace {

std::string_view mode;

struct waiting_global {
  ~waiting_global() {
    if (mode == "exiting")
      queue.wait();
  }
  sycl::queue queue{sycl::property::queue::in_order()};
} global;

void enter_safe_state(const sheath::fault_report &fault) {
  std::printf("safe state after %s\n", sheath::name_of(fault.code));
  if (mode == "waiting")
    global.queue.wait();
  std::exit(7);
}

void outlast_the_default(sycl::queue &queue) {
  const sheath::deadline generous(10min);
  queue.submit([](sycl::handler &handler) { handler.host_task([] { std::this_thread::sleep_for(30ms); }); });
  queue.wait();
  std::_Exit(0);
}

} // namespace

int main(int /*argc*/, char **argv) {
  mode = argv[1];
  sycl::queue &queue = global.queue;
  if (mode == "patient")
    outlast_the_default(queue);
  int *never_set = sycl::malloc_shared<int>(1, queue);
  *never_set = 0;
  const sycl::event endless = queue.single_task([=] {
    while (sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>(*never_set).load() == 0) {
    }
  });

  int copied = 0;
  if (mode == "exiting" || mode == "waiting")
    sheath::set_fault_handler(enter_safe_state);
  if (mode == "default")
    sheath::set_default_deadline(40ms);
  if (mode == "queue" || mode == "default") {
    queue.wait();
  } else if (mode == "event") {
    endless.wait();
  } else if (mode == "copy") {
    queue.copy(never_set, &copied, 1).wait();
  } else if (mode == "full") {
    for (int i = 0; i < 5000; ++i)
      queue.memset(never_set, 0, 1);
  } else if (mode == "block") {
    const sheath::deadline step(40ms, "a step");
    queue.wait();
  } else if (mode != "exit") {
    sheath::wait_within(endless, 40ms);
  }
}
