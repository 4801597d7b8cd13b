// RUN: kernel-ir %s | FileCheck %s

// CHECK-LABEL: kernel vectors
// CHECK: getelementptr [3 x float], ptr {{.*}}, i64 %i
// CHECK: load <3 x float>
// CHECK: getelementptr [4 x half], ptr {{.*}}, i64 %i
// CHECK: store <3 x half>
kernel void vectors(global float *in, global half *out, ulong i) { vstorea_half3(vload3(i, in), i, out); }

// CHECK-LABEL: kernel outputs
// CHECK: store float {{.*}}, ptr
// CHECK: store i32 {{.*}}, ptr
kernel void outputs(global float *real, local int *power, float x) {
  sincos(x, real);
  frexp(x, power);
}

// CHECK-LABEL: kernel atomics
// CHECK: atomicrmw umin ptr addrspace(3) %old, i32 1 syncscope("device") monotonic
// CHECK: atomicrmw min ptr {{.*}}, i32 2 syncscope("block") monotonic
// CHECK: store atomic i32 3, ptr {{.*}} syncscope("device") seq_cst
kernel void atomics(local uint *old, global atomic_int *counter) {
  atomic_min(old, 1);
  atomic_fetch_min_explicit(counter, 2, memory_order_relaxed, memory_scope_work_group);
  atomic_store(counter, 3);
}
