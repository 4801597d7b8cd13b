// RUN: exits 3 sheath verify %s --block 64 --grid 1 -- -cl-std=CL3.0 | FileCheck %s

// CHECK: narrow ({{.*}}): race unknown
kernel void narrow(global int *out) {
  out[get_local_id(0)] = 1;
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_sub_group);
  out[get_local_id(0) ^ 32] = 2;
}

// CHECK: wide ({{.*}}): race proved
kernel void wide(global int *out) {
  out[get_local_id(0)] = 1;
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  out[get_local_id(0) ^ 32] = 2;
}
