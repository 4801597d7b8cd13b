// RUN: exits 1 sheath verify %s > %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=WHY < %t

// No kernel calls this, and its contract is checked all the same.
// WHY: [[#@LINE+1]]:5: error: the postcondition '\result >= 0' is false {{.*}}v = -2147483648
//@ ensures \result >= 0;
int magnitude(int v) { return v < 0 ? -v : v; }

/*@ requires low <= high;
    ensures low <= \result && \result <= high; @*/
int limited(int v, int low, int high) { return v < low ? low : v > high ? high : v; }

// CHECK: follows_from_the_contract ({{.*}}, contract proved
//@ ensures 0 <= a[\gtid] && a[\gtid] <= 255;
kernel void follows_from_the_contract(global int *a) { a[get_global_id(0)] = limited(a[get_global_id(0)], 0, 255); }

// CHECK: follows_only_from_the_body ({{.*}}, contract unknown
// WHY: note: only its postconditions are known of this helper
//@ ensures \old(a[\gtid]) > 255 ==> a[\gtid] == 255;
kernel void follows_only_from_the_body(global int *a) { a[get_global_id(0)] = limited(a[get_global_id(0)], 0, 255); }

// CHECK: breaks_the_precondition ({{.*}}, contract violated
// WHY: error: the precondition 'low <= high' is false {{.*}}, top = -
// WHY: [[#@LINE+1]]:{{.*}} note: in this call
kernel void breaks_the_precondition(global int *a, int top) { a[get_global_id(0)] = limited(1, 0, top); }

/*@ context Perm(*p, write) ** Perm(*q, write);
    ensures *p == \old(*q) && *q == \old(*p); @*/
void exchange(global int *p, global int *q) {
  *p += *q;
  *q = *p - *q;
  *p -= *q;
}

// CHECK: exchanges_pairs ({{.*}}, contract proved
//@ ensures a[2 * \gtid] == \old(a[2 * \gtid + 1]);
kernel void exchanges_pairs(global int *a) { exchange(a + 2 * get_global_id(0), a + 2 * get_global_id(0) + 1); }

// CHECK: passes_one_element_twice ({{.*}}, contract violated
kernel void passes_one_element_twice(global int *a) { exchange(a + get_global_id(0), a + get_global_id(0)); }
