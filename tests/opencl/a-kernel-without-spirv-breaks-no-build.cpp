// RUN: sheath++ %s -o %t 2>&1 | count 0
// RUN: env SHEATH_DEVICE=cpu %t | FileCheck %s --check-prefixes=CHECK,CPU
// RUN: %if opencl %{ on-opencl %t | FileCheck %s --check-prefixes=CHECK,OPENCL %}
// CHECK: plain 7
// CPU: chosen text
// OPENCL: kernel {{.*}}chosen cannot run on OpenCL: SPIR-V cannot have a printf with
//
// Where SPIR-V is asked for by name, it is an error.
// RUN: exits 2 sheath++ --targets=spirv -w -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=NAMED
// NAMED: breaks-no-build.cpp:{{[0-9]+}}:{{.*}}error: kernel {{.*}}chosen cannot be built for OpenCL: {{.*}} [kernel.spirv]
#include <sycl/sycl.hpp>

#include <cstdio>

int main(int argc, char ** /*argv*/) {
  sycl::queue queue;
  queue.single_task([] { std::printf("plain %d\n", 7); }).wait();
  try {
    queue.single_task<class chosen>([=] { std::printf(argc > 1 ? "%p\n" : "chosen %s\n", argc > 2 ? "" : "text"); });
    queue.wait();
  } catch (const sycl::exception &refusal) {
    std::puts(refusal.what());
  }
}
