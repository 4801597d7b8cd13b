// RUN: exits 1 sheath verify %s --grid 1 --block 64 | FileCheck %s

// CHECK: right_fence ({{.*}}): race proved, divergence proved, bounds proved
kernel void right_fence(global int *a) {
  a[get_local_id(0)] = 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  a[63 - get_local_id(0)] = 2;
}

// CHECK: wrong_fence ({{.*}}): race violated, divergence proved, bounds proved
kernel void wrong_fence(global int *a) {
  a[get_local_id(0)] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  a[63 - get_local_id(0)] = 2;
}
