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

  // A work-item that spins ends once another has failed.
  // CHECK-LABEL: .entry {{.*}}_spin_fast(
  // CHECK: sheath_alarm
  q.single_task<class spin>([=] {
    while (sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(out[*keys]).load() == 0) {
    }
  });
}
