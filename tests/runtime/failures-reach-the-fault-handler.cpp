// Without exceptions, every failure ends in the handler with a message that says what to do.
//
// RUN: sheath++ -fno-exceptions --targets=cpu,sm_90,spirv %s -o %t
// RUN: %t | FileCheck %s --check-prefix=RIGHT
// RUN: env STAND_IN_DEVICE= on-stand-in %t | FileCheck %s --check-prefixes=RIGHT,GPU
// RUN: %if opencl %{ on-opencl %t | FileCheck %s --check-prefix=RIGHT %}
// GPU: Stand-in GPU
// RIGHT: sum 12
//
// RUN: exits 1 env OCL_ICD_VENDORS=%t.none SHEATH_DEVICE=opencl %t 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: exits 1 env STAND_IN_FAIL=cuInit on-stand-in %t 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: sheath: fault (runtime): there is no {{opencl|cuda}} device: {{.+}}
//
// RUN: exits 1 env SHEATH_DEVICE=gpu %t 2>&1 | FileCheck %s --check-prefix=SETTING
// RUN: exits 1 env SHEATH_DEVICE=cpu SHEATH_CPU_QUEUE=lazy %t 2>&1 | FileCheck %s --check-prefix=SETTING
// RUN: exits 1 env SHEATH_DEVICE=cpu SHEATH_CPU_THREADS=0 %t 2>&1 | FileCheck %s --check-prefix=SETTING
// RUN: exits 1 env STAND_IN_DEVICE= SHEATH_SHARED_MEMORY=x on-stand-in %t 2>&1 | FileCheck %s --check-prefix=SETTING
// SETTING: fault (invalid): {{.*}}SHEATH_{{[A-Z_]+}} is '{{.+}}', but must be
//
// RUN: exits 1 env STAND_IN_ARCHITECTURE=86 on-stand-in %t 2>&1 | FileCheck %s --check-prefix=ARCHITECTURE
// ARCHITECTURE: fault (kernel_not_supported): kernel {{.*}}count_up was built for sm_90, but Stand-in GPU is sm_86; add sm_86
//
// RUN: sheath++ -fno-exceptions --targets=sm_90 %s -o %t.gpu
// RUN: exits 1 env SHEATH_DEVICE=cpu %t.gpu 2>&1 | FileCheck %s --check-prefix=NO-CPU
// NO-CPU: fault (kernel_not_supported): kernel {{.*}}count_up was not built for the CPU
// RUN: %if opencl %{ exits 1 on-opencl %t.gpu 2>&1 | FileCheck %s --check-prefix=NO-SPIRV %}
// NO-SPIRV: fault (kernel_not_supported): kernel {{.*}}count_up was not built for OpenCL; add spirv to the --targets
//
// RUN: exits 7 env STAND_IN_FAIL=cuStreamSynchronize on-stand-in %t own-handler | FileCheck %s --check-prefix=OWN
// OWN: caught kernel: CUDA failed while running earlier commands: an illegal memory access
//
// A lack of memory in any one driver call gives the right answer or a fault; never a wrong one, a crash or a hang.
// RUN: calls=$(env STAND_IN_COUNT=1 on-stand-in %t | sed -n 's/^calls //p')
// RUN: test $calls -gt 50
// RUN: for call in $(seq $calls); do \
// RUN:   { STAND_IN_ERROR=2 STAND_IN_FAIL=$call on-stand-in timeout 20 %t 2>&1 || echo "status $?"; } | tr '\n' ' ' > %t.out; \
// RUN:   grep -qE 'sum 12 $|sheath: fault .* status 1 $' %t.out || { cat %t.out; exit 1; }; \
// RUN: done
#include <sheath/pin.hpp>
#include <sheath/sequence.hpp>
#include <sycl/sycl.hpp>

#include <cstdio>
#include <cstdlib>

int main(int argc, char ** /*argv*/) {
  if (argc > 1)
    sheath::set_fault_handler([](const sheath::fault_report &what) {
      std::printf("caught %s: %s\n", sheath::name_of(what.code), what.message);
      std::exit(7);
    });

  sycl::queue queue{sycl::property::queue::in_order()};
  sycl::queue other;
  std::puts(queue.get_device().get_info<sycl::info::device::name>().c_str());
  static int sum = 0;
  const sheath::pinned_range pin(queue, &sum, sizeof sum);
  int *counter = sycl::malloc_device<int>(1, queue);
  if (counter == nullptr)
    sheath::report_fault({sheath::status_code::memory_allocation, "no memory"});

  queue.submit([](sycl::handler &handler) { handler.host_task([] {}); });
  queue.memset(counter, 0, sizeof *counter).wait();
  sheath::recorded_sequence sequence;
  sycl::event last;
  for (int step = 1; step <= 3; ++step)
    sequence.run(queue, [&] {
      for (const int amount : {step, step, 0})
        last = queue.single_task<class count_up>([=] { *counter += amount; });
    });
  other.copy(counter, &sum, 1, last).wait();
  sycl::free(counter, queue);
  std::printf("sum %d\n", sum);
}
