// RUN: exits 1 sheath verify %s > %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=WHY < %t

//@ pure int sum(const int *a, int from, int to) = from < to ? sum(a, from, to - 1) + a[to - 1] : 0;

// CHECK: needs_no_invariant ({{.*}}, contract proved
//@ kernel_ensures (\forall int i; 0 <= i && i < n; y[i] == a * x[i] + \old(y[i]));
__global__ void needs_no_invariant(float a, const float *x, float *y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    y[i] = a * x[i] + y[i];
}

// CHECK: row_sums<1> ({{.*}}, contract proved
// CHECK: row_sums<-1> ({{.*}}, contract violated
/*@ requires w >= 0;
    ensures \gtid < h ==> out[\gtid] == sum(a, \gtid * w, \gtid * w + w); @*/
template <int Sign>
__global__ void row_sums(const int *a, int *out, int w, int h) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= h)
    return;
  int total = 0;
  // WHY: [[#@LINE+1]]:7: error: the loop invariant 'total == sum(a, row * w, row * w + j)' is false
  //@ loop_invariant total == sum(a, row * w, row * w + j);
  for (int j = 0; j < w; ++j)
    total += Sign * a[row * w + j];
  out[row] = total;
}
template __global__ void row_sums<1>(const int *, int *, int, int);
template __global__ void row_sums<-1>(const int *, int *, int, int);

// CHECK: lacks_its_invariant ({{.*}}, contract unknown
//@ requires gridDim.x * blockDim.x == 1 && n >= 0; ensures *out == sum(a, 0, n);
__global__ void lacks_its_invariant(const int *a, int *out, int n) {
  int total = 0;
  // WHY: [[#@LINE+1]]:3: note: this loop may need a stronger invariant
  for (int j = 0; j < n; ++j)
    total += a[j];
  *out = total;
}

// CHECK: largest ({{.*}}, contract proved
/*@ requires n > 0;
    ensures (\forall int j = 0 .. n; out[\gtid] >= a[j]) && (\exists int j = 0 .. n; out[\gtid] == a[j]); @*/
__global__ void largest(const int *a, int *out, int n) {
  int most = a[0];
  //@ loop_invariant (\forall int j = 0 .. i; most >= a[j]) && (\exists int j = 0 .. i; most == a[j]);
  for (int i = 1; i < n; ++i)
    most = max(most, a[i]);
  out[blockIdx.x * blockDim.x + threadIdx.x] = most;
}

// CHECK: rotate_often ({{.*}}, contract proved
/*@ requires gridDim.x == 1 && blockDim.x == 8 && n >= 0;
    ensures a[\ltid] == \old(a[(\ltid + n % 8) % 8]); @*/
__global__ void rotate_often(int *a, int n) {
  const int t = threadIdx.x;
  //@ loop_invariant a[t] == \old(a[(t + k % 8) % 8]);
  for (int k = 0; k < n; ++k) {
    __syncthreads();
    const int next = a[(t + 1) % 8];
    __syncthreads();
    a[t] = next;
  }
}

// CHECK: ghost_counter ({{.*}}, contract proved
//@ requires n >= 0 && n < 1000;
__global__ void ghost_counter(int n) {
  //@ ghost int steps = 0;
  int i = 0;
  //@ loop_invariant steps == 2 * i && i <= n;
  while (i < n) {
    ++i;
    //@ ghost steps = steps + 2;
  }
  //@ assert steps == 2 * n;
}
