// RUN: exits 3 sheath verify %s | FileCheck %s

// Unfolding this would give `endless(n) == endless(n) + 1`.
// CHECK: [[#@LINE+1]]:{{.*}} the pure function 'endless' cannot be used, because its recursion is not proved to end
//@ pure int endless(int n) = endless(n) + 1;

// CHECK: [[#@LINE+1]]:5: warning: cannot prove '\result == n' of 'odd_ones' by induction
/*@ ensures \result == n;
    pure int odd_ones(global int *a, int n) = n > 0 ? odd_ones(a, n - 1) + (a[n - 1] & 1) : 0; @*/

/*@ requires n >= 0; ensures 0 <= \result && \result <= n;
    pure int zeros(global int *a, int n) = n > 0 ? zeros(a, n - 1) + (a[n - 1] == 0) : 0; @*/

// CHECK: absurd ({{.*}}, contract unknown
//@ ensures endless(n) == 7;
kernel void absurd(int n) {}

// CHECK: uses_a_false_lemma ({{.*}}, contract unknown
//@ requires n < 0; ensures odd_ones(a, n) <= 0;
kernel void uses_a_false_lemma(global int *a, int n) {}

// CHECK: uses_a_lemma ({{.*}}, contract proved
//@ requires n >= 0; ensures zeros(a, n) <= n;
kernel void uses_a_lemma(global int *a, int n) {}
