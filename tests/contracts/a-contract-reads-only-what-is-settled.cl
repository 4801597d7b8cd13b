// Each claim is true if all work-items run in step, and false in some other schedule.
// RUN: exits 3 sheath verify %s --grid 1 --block 2 | FileCheck %s --implicit-check-not='contract proved'

kernel void in_ghost_code(global int *a) {
  const int id = get_local_id(0);
  a[id] = 1;
  // CHECK: [[#@LINE+1]]:{{.*}} cannot prove that the contract may read 'a' here
  //@ ghost int other = a[1 - id];
  //@ assert other == 1;
}

void waits(global int *a, int id) {
  barrier(CLK_GLOBAL_MEM_FENCE);
  // CHECK: [[#@LINE+1]]:{{.*}} cannot prove that the contract may read 'a' here
  //@ assert \old(a[1 - id]) == 1;
}

kernel void at_the_start_of_a_helper(global int *a) {
  a[get_local_id(0)] = 1;
  waits(a, get_local_id(0));
}
