// As an unsigned long, -1 makes the loop run on, and the precondition allows it.
// RUN: exits 1 sheath verify %s --grid 1 --block 2 | FileCheck %s
// CHECK: race violated

kernel void count(global int *a, int n) {
  __requires(n >= -1 & n <= 0);
  for (ulong i = 0; i < n; ++i)
    a[get_local_id(0) + i] = get_local_id(0);
}
