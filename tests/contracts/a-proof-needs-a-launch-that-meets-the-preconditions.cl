// RUN: exits 2 sheath verify %s > %t 2>&1
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=WHY < %t

// Some launch meets each of these.

// CHECK: image ({{.*}}, contract proved
//@ requires w == 1920 && h == 1080 && (\forall int y = 0 .. h, x = 0 .. w; 16 <= a[y * w + x] && a[y * w + x] < 236);
kernel void image(global uchar *a, int w, int h) {}

// CHECK: permutation ({{.*}}, contract proved
/*@ requires n == 100000 && (\forall int i = 0 .. n; 0 <= a[i] && a[i] < n);
    requires (\forall int i = 0 .. n, j = 0 .. n; i != j ==> a[i] != a[j]); @*/
kernel void permutation(global int *a, int n) {}

// CHECK: rows ({{.*}}, contract proved
//@ requires n == 5000 && a[0] == 0 && a[n] == 12345 && (\forall int i = 0 .. n; a[i] <= a[i + 1]);
kernel void rows(global int *a, int n) {}

// CHECK: table ({{.*}}, contract proved
//@ requires get_local_size(0) == 256 && get_num_groups(0) == 64 && a[\gtid] == \gtid % 7;
kernel void table(global int *a) {}

typedef struct {
  int low, high;
} span;

// CHECK: members ({{.*}}, contract proved
//@ requires n > 1000 && (\forall int i = 0 .. n; s[i].low < 0 && s[i].high > 0);
kernel void members(global span *s, int n) {}

// CHECK: reals ({{.*}}, contract proved
//@ requires 0.001f < dt && dt < 0.1f && high - low > 1 && n > 0 && (\forall int i = 0 .. n; a[i] * a[i] > 0.25f);
kernel void reals(global float *a, int n, float dt, float low, float high) {}

//@ pure int sum(global int *a, int from, int to) = from < to ? sum(a, from, to - 1) + a[to - 1] : 0;

// CHECK: weights ({{.*}}, contract proved
//@ requires sum(a, 0, 9) == 256 && (\forall int i = 0 .. 9; a[i] > 0) && (\exists int i = 0 .. 9; a[i] == 64);
kernel void weights(global int *a) {}

// None meets these.

// CHECK: one_in_the_middle ({{.*}}, contract unknown
// WHY-DAG: [[#@LINE+1]]:{{.*}} error: no launch of 'one_in_the_middle' satisfies the precondition {{.*}} [verify.assumption]
//@ requires get_local_size(0) == 64 && \ltid != 7;
kernel void one_in_the_middle() {}

// CHECK: pigeons ({{.*}}, contract unknown
// WHY-DAG: error: no launch of 'pigeons'
/*@ requires (\forall int i = 0 .. 3; 0 <= a[i] && a[i] < 2);
    requires (\forall int i = 0 .. 3, j = 0 .. 3; i != j ==> a[i] != a[j]); @*/
kernel void pigeons(global int *a) {}

// CHECK: past_a_limit ({{.*}}, contract unknown
// WHY-DAG: error: no launch of 'past_a_limit'
//@ requires (\forall int i = 0 .. 2147483647; i < n); ensures a[\gtid] == 5;
kernel void past_a_limit(global int *a, int n) { a[get_global_id(0)] = n + n < 0 ? 1 : 5; }

// Only pointers that overlap meet this, and the proof of races would assume that they do not.

// CHECK: in_place ({{.*}}): race unknown, {{.*}}, contract unknown
// WHY-DAG: cannot tell whether any launch of 'in_place'
//@ requires a == b;
kernel void in_place(global int *a, global int *b) { a[get_global_id(0)] = b[get_global_id(0) + 1]; }

// To refute these would take an induction, or arithmetic on floating-point variables.

// CHECK: endless_rise ({{.*}}): race unknown, divergence unknown, bounds unknown, contract unknown
// WHY-DAG: cannot tell whether any launch of 'endless_rise' satisfies the precondition
//@ requires n > 300 && (\forall int i = 0 .. n; a[i] < a[i + 1]);
kernel void endless_rise(global uchar *a, int n) {}

// CHECK: wrong_square ({{.*}}, contract unknown
// WHY-DAG: cannot tell whether any launch of 'wrong_square' satisfies the precondition
//@ requires x == 2 && x * x == 5;
kernel void wrong_square(float x) {}
