// RUN: exits 1 sheath verify %s > %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=WHY < %t

// CHECK: keeps_it ({{.*}}, contract proved
/*@ kernel_invariant *best <= 100;
    requires a[\gtid] <= 100;
    kernel_ensures *best <= 100; @*/
__global__ void keeps_it(const int *a, int *best) { atomicMax(best, a[blockIdx.x * blockDim.x + threadIdx.x]); }

// CHECK: breaks_it ({{.*}}, contract violated
// WHY: [[#@LINE+1]]:5: error: the kernel invariant '*best <= 100' is broken by a store
//@ kernel_invariant *best <= 100;
__global__ void breaks_it(const int *a, int *best) { atomicMax(best, a[blockIdx.x * blockDim.x + threadIdx.x]); }

// CHECK: knows_what_it_finds ({{.*}}, contract proved
//@ kernel_invariant *count % 2 == 0;
__global__ void knows_what_it_finds(unsigned *count) {
  const unsigned found = atomicAdd(count, 2U);
  //@ assert found % 2 == 0;
}

// CHECK: forgets_the_others ({{.*}}, contract violated
//@ ensures *count == \old(*count) + 1;
__global__ void forgets_the_others(unsigned *count) { atomicAdd(count, 1U); }

// CHECK: counts ({{.*}}, contract proved
//@ requires 0 <= n && n <= gridDim.x * blockDim.x; kernel_ensures *count == \old(*count) + 2 * n;
__global__ void counts(unsigned *count, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    atomicAdd(count, 2U);
}

// CHECK: counts_too_few ({{.*}}, contract violated
//@ requires 0 <= n; kernel_ensures *count == \old(*count) + n;
__global__ void counts_too_few(unsigned *count, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    atomicAdd(count, 1U);
}

// CHECK: bounds_all ({{.*}}, contract proved
//@ kernel_ensures (\forall int i = 0 .. gridDim.x * blockDim.x; a[i] <= *best);
__global__ void bounds_all(const int *a, int *best) { atomicMax(best, a[blockIdx.x * blockDim.x + threadIdx.x]); }

// CHECK: mixes_kinds ({{.*}}, contract unknown
//@ ensures *best >= 5;
__global__ void mixes_kinds(int *best) {
  atomicMin(best, 0);
  atomicMax(best, 5);
  atomicMin(best, 7);
}

// CHECK: flags<1> ({{.*}}, contract proved
// CHECK: flags<2> ({{.*}}, contract {{violated|unknown}}
//@ ensures a[\gtid] < 0 ==> *flag == 1;
template <int Otherwise>
__global__ void flags(const int *a, int *flag) {
  if (a[blockIdx.x * blockDim.x + threadIdx.x] == 0)
    atomicExch(flag, Otherwise);
  if (a[blockIdx.x * blockDim.x + threadIdx.x] < 0)
    atomicExch(flag, 1);
}
template __global__ void flags<1>(const int *, int *);
template __global__ void flags<2>(const int *, int *);

// CHECK: sets_a_bit<4U> ({{.*}}, contract proved
// CHECK: sets_a_bit<3U> ({{.*}}, contract violated
//@ ensures a[\gtid] < 0 ==> (*bits & 4) != 0;
template <unsigned Set>
__global__ void sets_a_bit(const int *a, unsigned *bits) {
  if (a[blockIdx.x * blockDim.x + threadIdx.x] < 0)
    atomicOr(bits, Set);
}
template __global__ void sets_a_bit<4>(const int *, unsigned *);
template __global__ void sets_a_bit<3>(const int *, unsigned *);
