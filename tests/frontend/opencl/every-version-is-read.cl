// RUN: kernel-ir %s | FileCheck %s
// RUN: kernel-ir %s -cl-std=CL1.2 | FileCheck %s
// RUN: kernel-ir %s -cl-std=CL2.0 | FileCheck %s

inline void wait_for(cl_mem_fence_flags flags) { barrier(flags); }

// CHECK: kernel fences at line [[@LINE+7]], at most 1024, exactly 8x2x1
// CHECK-NEXT: tile: 8 bytes, elements of 16
// CHECK-NEXT: n: 2 bytes, elements of 1, signed
// CHECK: @__sheath_barrier(i32 1)
// CHECK: @__sheath_barrier(i32 2)
// CHECK: @__sheath_group_id(i32 1)
// CHECK: @__sheath_local_id(i32 1)
kernel __attribute__((reqd_work_group_size(8, 2, 1))) void fences(local double2 *tile, short n) {
  wait_for(CLK_LOCAL_MEM_FENCE);
  wait_for(CLK_GLOBAL_MEM_FENCE);
  tile[get_global_id(1)] = n;
}
