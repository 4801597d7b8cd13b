// RUN: exits 1 sheath verify %s --grid 1 --block 4 | FileCheck %s

constant int order[4] = {2, 0, 3, 1};
constant int repeats[4] = {2, 0, 2, 1};

// CHECK: permuted ({{.*}}): race proved, divergence proved, bounds proved
kernel void permuted(global int *a) { a[order[get_local_id(0)]] = 1; }

// CHECK: repeated ({{.*}}): race violated, divergence proved, bounds proved
kernel void repeated(global int *a) { a[repeats[get_local_id(0)]] = get_local_id(0); }

// CHECK: private_overrun ({{.*}}): race proved, divergence proved, bounds violated
kernel void private_overrun(global int *a) {
  int window[3];
  window[get_local_id(0)] = 1;
  a[get_local_id(0)] = window[a[get_local_id(0)] & 1];
}
