// RUN: kernel-ir %s | FileCheck %s

// CHECK: atomicrmw add ptr %a, i32 1 monotonic
// CHECK: atomicrmw max ptr %a, i32 2 syncscope("block") monotonic
// CHECK: atomicrmw umax ptr %b, i32 3 syncscope("block") monotonic
// CHECK: cmpxchg ptr %a, i32 4, i32 5 monotonic monotonic
// CHECK: fence syncscope("device") seq_cst
__global__ void atomics(int *a, unsigned *b) {
  atomicAdd(a, 1);
  atomicMax_block(a, 2);
  atomicMax_block(b, 3);
  atomicCAS_system(a, 4, 5);
  __threadfence();
}
