// RUN: sheath++ --targets=compute_75 -c %s -o %t.o
// RUN: llvm-strings %t.o | FileCheck %s
#include <sycl/sycl.hpp>

void launch(sycl::queue &q, int *out, const int *in, const int *keys) {
  // CHECK-LABEL: .entry {{.*}}_window_fast(
  // CHECK: ld.global
  // CHECK-NOT: ld.global
  // CHECK: setp.{{[a-z]+}}.{{[us]}}32
  // CHECK: bra
  // CHECK-NOT: bra
  // CHECK-COUNT-3: ld.global.nc
  // CHECK-NOT: bra
  // CHECK: st.global
  q.single_task<class window>([=] {
    const int at = *keys;
    *out = in[at] + in[at + 3] * in[at - 7];
  });

  // The second check moves up past a branch that always leads to it.
  // CHECK-LABEL: .entry {{.*}}_diamond_fast(
  // CHECK: ld.global.nc
  // CHECK: setp.{{[a-z]+}}.u32
  // CHECK: st.global
  // CHECK-NOT: setp.{{[a-z]+}}.u32
  // CHECK: ld.global.nc
  // CHECK: st.global
  q.single_task<class diamond>([=] {
    const int at = *keys, first = in[at];
    if (first == 0)
      out[1] = 1;
    *out = first + in[at + 5];
  });

  // A work-item that spins ends once another has failed.
  // CHECK-LABEL: .entry {{.*}}_spin_fast(
  // CHECK: sheath_alarm
  q.single_task<class spin>([=] {
    while (sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(out[*keys]).load() == 0) {
    }
  });
}
