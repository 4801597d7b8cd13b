// RUN: exits 1 sheath verify %s > %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=WHY < %t

// CHECK: scatter ({{.*}}): race proved, divergence proved, bounds proved, contract proved
// CHECK: assumes out has at least n elements
/*@ requires (\forall int i = 0 .. n; 0 <= to[i] && to[i] < n);
    requires (\forall int i = 0 .. n, j = 0 .. n; i != j ==> to[i] != to[j]);
    ensures \gtid < n ==> out[to[\gtid]] == in[\gtid]; @*/
__global__ void scatter(const int *in, const int *to, int *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[to[i]] = in[i];
}

// CHECK: sparse<0> ({{.*}}): race proved, divergence proved, bounds proved, contract proved
// CHECK: assumes x has at least columns elements
// CHECK: sparse<1> ({{.*}}, bounds unknown
/*@ requires (\forall int r = 0 .. rows; 0 <= start[r] && start[r + 1] <= entries);
    requires (\forall int j = 0 .. entries; 0 <= column[j] && column[j] < columns); @*/
template <int Beyond>
__global__ void sparse(const int *start, const int *column, const int *x, int *y, int rows, int columns, int entries) {
  if (const int r = blockIdx.x * blockDim.x + threadIdx.x; r < rows)
    for (int j = start[r]; j < start[r + 1] + Beyond; ++j)
      y[r] += x[column[j]];
}
template __global__ void sparse<0>(const int *, const int *, const int *, int *, int, int, int);
template __global__ void sparse<1>(const int *, const int *, const int *, int *, int, int, int);

// CHECK: too_short ({{.*}}, bounds violated, contract unknown
//@ requires \pointer_length(a) == n && gridDim.x * blockDim.x >= n;
__global__ void too_short(int *a, int n) { a[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

// CHECK: races ({{.*}}): race violated, {{.*}}, contract unknown
//@ ensures *a >= 0;
__global__ void races(int *a) { *a = threadIdx.x; }

// CHECK: reverse ({{.*}}, contract violated
/*@ requires gridDim.x == 1 && n == blockDim.x;
    kernel_ensures (\forall int i = 0 .. n; a[i] == \old(a[n - 1 - i])); @*/
__global__ void reverse(int *a, int n) {
  const int old = a[threadIdx.x];
  __syncthreads();
  a[blockDim.x - 1 - threadIdx.x] = old;
}

void launch() {
  int *a;
  cudaMalloc(&a, 32 * sizeof(int));
  reverse<<<1, 32>>>(a, 32);
  // WHY: [[#@LINE+1]]:{{.*}} this launch breaks the precondition 'gridDim.x == 1 && n == blockDim.x', {{.*}} n = 31
  reverse<<<1, 32>>>(a, 31);
}
