// RUN: sheath++ -O0 -fno-exceptions --targets=cpu,compute_75,spirv -c %s -o %t.o
// RUN: sheath++ -fsanitize=address,undefined %t.o %libraries/libruntime-asan.a -Wl,-z,muldefs -o %t.asan
// RUN: sheath++ -fsanitize=thread %t.o %libraries/libruntime-tsan.a -Wl,-z,muldefs -o %t.tsan
// RUN: for program in %t.asan %t.tsan; do \
// RUN:   for device in "env SHEATH_DEVICE=cpu SHEATH_CPU_THREADS=4" "env SHEATH_CPU_QUEUE=deferred" on-stand-in; do \
// RUN:     $device $program crowded | FileCheck %s || exit 1; \
// RUN:   done; \
// RUN: done
// RUN: %if opencl %{ ASAN_OPTIONS=detect_leaks=0 on-opencl %t.asan crowded | FileCheck %s %}
// CHECK: done
//
// Whichever call of the driver fails, the program ends in its handler, and every block of memory and object of the
// driver is then either released or still has an owner.
// RUN: calls=$(env STAND_IN_COUNT=1 STAND_IN_FAIL=0 on-stand-in %t.asan | sed -n 's/^calls //p')
// RUN: test $calls -gt 100
// RUN: for call in $(seq $calls); do \
// RUN:   STAND_IN_FAIL=$call exits 7 on-stand-in timeout 60 %t.asan || { echo "at call $call"; exit 1; }; \
// RUN: done
#include <sheath/deadline.hpp>
#include <sheath/pin.hpp>
#include <sheath/seal.hpp>
#include <sheath/sequence.hpp>
#include <sycl/sycl.hpp>

#include <cstdio>
#include <thread>

extern "C" [[gnu::weak]] int __lsan_do_recoverable_leak_check(); // NOLINT(bugprone-reserved-identifier)

namespace {

void end_without_leaks(const sheath::fault_report &fault) {
  std::puts(fault.message);
  std::fflush(stdout);
  std::_Exit(__lsan_do_recoverable_leak_check != nullptr && __lsan_do_recoverable_leak_check() == 0 ? 7 : 8);
}

int *allocate(sycl::queue &queue, sycl::usm::alloc kind) {
  int *memory = sycl::malloc<int>(64, queue, kind);
  if (memory == nullptr)
    sheath::report_fault({sheath::status_code::memory_allocation, "no memory"});
  return memory;
}

void run_sequence(sycl::queue &queue, int *data, int *pinned) {
  sheath::recorded_sequence sequence;
  for (int step = 1; step <= 3; ++step)
    sequence.run(queue, [&] {
      queue.memset(data, 0, 256);
      queue.parallel_for(64, [=](int i) { data[i] += step; });
      queue.copy(data, pinned, 64);
    });
  sheath::wait_within(queue, std::chrono::minutes(10));
  if (pinned[63] != 3)
    std::abort();
}

void use_everything(sycl::queue &shared) {
  sycl::queue own{{sycl::property::queue::in_order(), sycl::property::queue::enable_profiling()}};
  sycl::queue ordered{sycl::property::queue::in_order()};
  int *data = allocate(own, sycl::usm::alloc::device);
  int *seen = allocate(own, sycl::usm::alloc::host);
  run_sequence(ordered, data, seen);
  const sycl::event filled = own.fill(data, 5, 64);
  const sycl::event copied = shared.copy(data, seen, 64, filled);
  shared
      .submit([&](sycl::handler &handler) {
        handler.depends_on(copied);
        handler.host_task([=] { ++*seen; });
      })
      .wait();
  if (*seen != 6 || filled.get_profiling_info<sycl::info::event_profiling::command_end>() == 0)
    std::abort();
  sycl::free(data, own);
  sycl::free(seen, own);
}

void crowd(sycl::queue &shared) {
  std::thread threads[3];
  for (std::thread &each : threads)
    each = std::thread([&] {
      for (int round = 0; round < 50; ++round) // enough frees to fill the quarantine
        use_everything(shared);
    });
  for (std::thread &each : threads)
    each.join();
}

} // namespace

int main(int argc, char ** /*argv*/) {
  sheath::set_fault_handler(end_without_leaks);
  sheath::set_default_deadline(std::chrono::minutes(10));
  sycl::queue queue{sycl::property::queue::in_order()};
  static int results[64];
  const sheath::pinned_range pin(queue, results, sizeof results);
  int *data = allocate(queue, sycl::usm::alloc::shared);
  use_everything(queue);
  if (argc > 1) {
    crowd(queue);
    sheath::seal();
    run_sequence(queue, data, results);
  }
  sycl::free(data, queue);
  std::puts("done");
}
