// RUN: sheath++ --targets=sm_80,sm_90 -c %s -o %t.o
// RUN: llvm-strings %t.o | FileCheck %s --check-prefixes=CHECK,FUSED
// RUN: sheath++ --targets=compute_80 -ffp-contract=off -c %s -o %t.o
// RUN: llvm-strings %t.o | FileCheck %s --check-prefixes=CHECK,SEPARATE
#include <sycl/sycl.hpp>

// CHECK: .target sm_80
void run(sycl::queue &q, float *x, int *count) {
  // CHECK-LABEL: .entry kernel0_arithmetic
  // FUSED: fma.rn.f32
  // SEPARATE-NOT: fma
  // SEPARATE: mul.rn.f32
  // SEPARATE: add.rn.f32
  // CHECK: sqrt.rn.f32
  // CHECK: div.rn.f32
  q.single_task<class arithmetic>([=] { x[0] = sycl::sqrt(x[1] * x[2] + x[3]) / x[4]; });

  // CHECK-LABEL: .entry kernel1_statements
  // CHECK-NOT: fma
  // CHECK: add.rn.f32
  q.single_task<class statements>([=] {
    const float product = x[1] * x[2];
    x[0] = product + x[3];
  });

  // CHECK-LABEL: .entry kernel2_ordered
  // CHECK: fence.acq_rel.sys
  // CHECK: atom.relaxed.sys.add.u32
  // CHECK: fence.acq_rel.sys
  q.single_task<class ordered>(
      [=] { sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::system>(*count).fetch_add(1); });
}
