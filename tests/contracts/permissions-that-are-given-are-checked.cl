// RUN: exits 1 sheath verify %s | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

// CHECK: [[#@LINE+1]]:5: error: the work-items together require more of a[{{.*}}] than the kernel has
//@ context \pointer(a, n, 1\2);
kernel void too_many_halves(global int *a, int n) {}

// CHECK: [[#@LINE+2]]:5: error: the work-items together require more of a[{{.*}}] than the kernel has
/*@ kernel_requires \pointer(a, n, write) ** n == get_global_size(0);
    requires Perm(a[\gtid + 1], write); @*/
kernel void more_than_the_kernels(global int *a, int n) {}

// CHECK: [[#@LINE+2]]:{{.*}} error: the contract gives no permission for this write of a[
//@ context Perm(&a[\gtid], 1\2);
kernel void writes_with_a_half(global int *a) { a[get_global_id(0)] = 0; }

// CHECK: [[#@LINE+2]]:{{.*}} error: the contract gives no permission for this read of a[
//@ context \pointer(a, get_global_size(0), read);
kernel void reads_too_far(global int *a, global int *b) { b[get_global_id(0)] = a[get_global_id(0) + 1]; }

// CHECK: [[#@LINE+1]]:35: error: a work-item ends with less of a[{{.*}}] than it promises
//@ requires Perm(a[\gtid], 1\2); ensures Perm(a[\gtid], write);
kernel void gains(global int *a) {}

//@ requires get_num_groups(0) == 1 && get_local_size(0) == 8 && Perm(a[\ltid], write);
kernel void has_the_wrong_fence(global int *a) {
  // CHECK: [[#@LINE+1]]:7: error: this barrier has no fence for a[{{.*}}], but changes who holds it
  //@ ensures Perm(a[7 - \ltid], write);
  barrier(CLK_LOCAL_MEM_FENCE);
}

//@ requires Perm(a[\gtid], write);
kernel void writes_what_it_gave_away(global int *a) {
  //@ requires Perm(a[\gtid], 1\2);
  barrier(CLK_GLOBAL_MEM_FENCE);
  // CHECK: [[#@LINE+1]]:{{.*}} error: the contract gives no permission for this write of a[
  a[get_global_id(0)] = 1;
}

kernel void asserts_what_may_not_be_there_yet() {
  local int s[1024];
  s[get_local_id(0)] = 5;
  // CHECK: [[#@LINE+1]]:7: warning: cannot prove that 's[0] == 5' may read 's' here
  //@ assert s[0] == 5;
  barrier(CLK_LOCAL_MEM_FENCE);
  //@ assert s[0] == 5;
}

// CHECK: shares_evenly ({{.*}}, contract proved
/*@ context Perm(in[0], write \ get_global_size(0));
    requires w > 0;
    context (\forall* int k; 0 <= k && k < w; Perm(&out[\gtid * w + k], write)); @*/
kernel void shares_evenly(global const int *in, global int *out, int w) {
  const int row = get_global_id(0);
  for (int k = 0; k < w; ++k)
    out[row * w + k] = in[0];
}

// CHECK: trades_in_a_loop ({{.*}}, contract proved
//@ requires get_num_groups(0) == 1 && get_local_size(0) == 8; context Perm(a[\ltid], write);
kernel void trades_in_a_loop(global int *a, int n) {
  const int t = get_local_id(0);
  //@ loop_invariant Perm(a[t], write);
  for (int k = 0; k < n; ++k) {
    //@ ensures Perm(a[(t + 1) % 8], 1\2);
    barrier(CLK_GLOBAL_MEM_FENCE);
    const int next = a[(t + 1) % 8];
    //@ ensures Perm(a[t], write);
    barrier(CLK_GLOBAL_MEM_FENCE);
    a[t] = next;
  }
}
