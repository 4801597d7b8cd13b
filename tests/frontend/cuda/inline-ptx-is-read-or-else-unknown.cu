// RUN: kernel-ir %s | FileCheck %s --implicit-check-not=" asm "

// CHECK-LABEL: kernel cached
// CHECK: load i32
// CHECK: store i32
__global__ void cached(int *a) { __stwt(a + 1, __ldcg(a)); }

// CHECK-LABEL: kernel registers
// CHECK: @__sheath_lane()
// CHECK: @__sheath_local_id(i32 1)
// CHECK: @__sheath_barrier(i32 3)
__global__ void registers(unsigned *a) {
  asm("mov.u32 %0, %%laneid;" : "=r"(a[0]));
  asm("mov.u32 %0, %%tid.y;" : "=r"(a[1]));
  asm volatile("bar.sync 0;");
}

// CHECK-LABEL: kernel atomic
// CHECK: atomicrmw or ptr %a, i32 %v syncscope("block") monotonic
__global__ void atomic(int *a, int v) { asm volatile("red.or.relaxed.cta.b32 [%0], %1;" ::"l"(a), "r"(v) : "memory"); }

// Clang takes assembly with no clobber to touch no memory.
// CHECK-LABEL: kernel hidden_store
// CHECK: call i32 @"inline PTX{{[.0-9]*}}"(ptr %a)
__global__ void hidden_store(int *a) { asm("st.u32 [%1], 1; mov.u32 %0, 0;" : "=r"(a[1]) : "l"(a)); }

// CHECK-LABEL: kernel named_barrier
// CHECK: call void @"inline PTX{{[.0-9]*}}"()
__global__ void named_barrier() { asm volatile("bar.sync 1, 64;"); }
