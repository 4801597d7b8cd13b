// RUN: exits 1 sheath verify %s | FileCheck %s

// CHECK: regroups ({{.*}}, contract violated
// CHECK-NOT: real arithmetic
//@ ensures out[\gtid] == a[\gtid] + (b[\gtid] + c[\gtid]);
kernel void regroups(global float *out, global float *a, global float *b, global float *c) {
  const int i = get_global_id(0);
  out[i] = (a[i] + b[i]) + c[i];
}

// CHECK: asks_for_reals ({{.*}}, contract proved
// CHECK: assumes floating-point arithmetic is real arithmetic
//@ real_arithmetic; ensures out[\gtid] == a[\gtid] + (b[\gtid] + c[\gtid]);
kernel void asks_for_reals(global float *out, global float *a, global float *b, global float *c) {
  const int i = get_global_id(0);
  out[i] = (a[i] + b[i]) + c[i];
}

// CHECK: drops_nan ({{.*}}, contract proved
//@ ensures a[\gtid] >= 0.0f;
kernel void drops_nan(global float *a) { a[get_global_id(0)] = a[get_global_id(0)] > 0 ? a[get_global_id(0)] : 0; }

// CHECK: keeps_nan ({{.*}}, contract {{violated|unknown}}
//@ ensures a[\gtid] >= 0.0f;
kernel void keeps_nan(global float *a) { a[get_global_id(0)] = a[get_global_id(0)] < 0 ? 0 : a[get_global_id(0)]; }

// CHECK: clamps ({{.*}}, contract proved
//@ ensures 0.1f <= a[\gtid] && a[\gtid] < 0.95f;
kernel void clamps(global float *a) { a[get_global_id(0)] = fmin(fmax(a[get_global_id(0)], 0.1f), 0.9f); }

// CHECK: clamps_too_loosely ({{.*}}, contract {{violated|unknown}}
//@ ensures 0.1f < a[\gtid];
kernel void clamps_too_loosely(global float *a) { a[get_global_id(0)] = fmax(a[get_global_id(0)], 0.1f); }

// CHECK: lets_a_nan_through ({{.*}}, contract {{violated|unknown}}
//@ ensures a[\gtid] >= 0.1f;
kernel void lets_a_nan_through(global float *a) {
  if (a[get_global_id(0)] < 0.1f)
    a[get_global_id(0)] = 0.1f;
}
