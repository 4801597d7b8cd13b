// The examples of Huisman and Mihelčić, "Specification and verification of GPGPU programs using permission-based
// separation logic" (Bytecode 2013), with their kernel, thread and barrier specifications.
// RUN: exits 1 sheath verify %s > %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=WHY < %t

// CHECK: fill ({{.*}}): race proved, divergence proved, bounds proved, contract proved
/*@ kernel_requires (\forall* int i; 0 <= i && i < size; Perm(a[i], 1));
    kernel_requires size == get_global_size(0);
    requires Perm(a[\gtid], 1); @*/
kernel void fill(global int *a, int size) {
  int tid = get_global_id(0);
  a[tid] = tid;
}

// The slides' precondition is too weak: it lacks that there is one group. See `rotate_in_any_groups`.
// CHECK: rotate_one ({{.*}}): race proved, divergence proved, bounds proved, contract proved
/*@ kernel_requires (\forall* int i; 0 <= i && i < size; Perm(a[i], 1));
    kernel_requires get_num_groups(0) == 1 && size == get_global_size(0);
    requires Perm(a[\gtid], 1); @*/
kernel void rotate_one(global int *a, int size) {
  int tid = get_global_id(0);
  a[tid] = tid;
  //@ ensures Perm(a[(tid + 1) % size], 1);
  barrier(CLK_GLOBAL_MEM_FENCE);
  a[(tid + 1) % size] = a[(tid + 1) % size] + 1;
}

// This has the slides' postconditions. By their rules two more things are too weak. The barrier's postcondition `true`
// says nothing of the element that a thread then increments, and the thread's postcondition reads a[tid], which it has
// given away. Here what a barrier passes on is inferred, and a postcondition speaks of memory after the whole launch.
// CHECK: rotate_with_result ({{.*}}): race proved, divergence proved, bounds proved, contract proved
/*@ kernel_requires (\forall* int i; 0 <= i && i < size; Perm(a[i], 1));
    kernel_requires get_num_groups(0) == 1 && size == get_global_size(0);
    kernel_ensures (\forall int i; 0 <= i && i < size; a[i] == i + 1);
    requires Perm(a[\gtid], 1);
    ensures a[\gtid] == \gtid + 1; @*/
kernel void rotate_with_result(global int *a, int size) {
  int tid = get_global_id(0);
  a[tid] = tid;
  /*@ requires a[tid] == tid;
      ensures Perm(a[(tid + 1) % size], 1); @*/
  barrier(CLK_GLOBAL_MEM_FENCE);
  a[(tid + 1) % size] = a[(tid + 1) % size] + 1;
}

// The same with both repaired, so that each step follows from the one before.
// CHECK: rotate_step_by_step ({{.*}}): race proved, divergence proved, bounds proved, contract proved
/*@ kernel_context (\forall* int i; 0 <= i && i < size; Perm(a[i], 1));
    kernel_requires get_num_groups(0) == 1 && size == get_global_size(0);
    kernel_ensures (\forall int i; 0 <= i && i < size; a[i] == i + 1);
    requires Perm(a[\gtid], 1);
    ensures Perm(a[(\gtid + 1) % size], 1) ** a[(\gtid + 1) % size] == (\gtid + 1) % size + 1; @*/
kernel void rotate_step_by_step(global int *a, int size) {
  int tid = get_global_id(0);
  a[tid] = tid;
  /*@ requires Perm(a[tid], 1) ** a[tid] == tid;
      ensures Perm(a[(tid + 1) % size], 1) ** a[(tid + 1) % size] == (tid + 1) % size; @*/
  barrier(CLK_GLOBAL_MEM_FENCE);
  a[(tid + 1) % size] = a[(tid + 1) % size] + 1;
}

// The barrier that the slides call wrong hands out one and a half of each element. The code itself has no race.
// CHECK: wrong_barrier ({{.*}}): race proved, divergence proved, bounds proved, contract violated
/*@ kernel_requires (\forall* int i; 0 <= i && i < size; Perm(a[i], 1));
    kernel_requires get_num_groups(0) == 1 && size == get_global_size(0);
    requires Perm(a[\gtid], 1); @*/
kernel void wrong_barrier(global int *a, int size) {
  int tid = get_global_id(0);
  a[tid] = tid;
  // WHY: [[#@LINE+1]]:7: error: this barrier hands out more of a[{{[0-9]+}}] than there is, {{.*}} [verify.permission]
  //@ ensures Perm(a[tid], 1) ** Perm(a[(tid + 1) % size], 1\2);
  barrier(CLK_GLOBAL_MEM_FENCE);
  a[(tid + 1) % size] = a[(tid + 1) % size] + 1;
}

// A barrier does not reach across groups, so under the slides' own precondition the rotation has a race.
// CHECK: rotate_in_any_groups ({{.*}}): race violated, divergence proved, bounds proved, contract violated
/*@ kernel_requires (\forall* int i; 0 <= i && i < size; Perm(a[i], 1));
    kernel_requires size == get_global_size(0);
    requires Perm(a[\gtid], 1); @*/
kernel void rotate_in_any_groups(global int *a, int size) {
  int tid = get_global_id(0);
  a[tid] = tid;
  //@ ensures Perm(a[(tid + 1) % size], 1);
  barrier(CLK_GLOBAL_MEM_FENCE);
  a[(tid + 1) % size] = a[(tid + 1) % size] + 1;
}
