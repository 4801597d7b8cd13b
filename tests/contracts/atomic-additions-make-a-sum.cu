// RUN: exits 1 sheath verify %s | FileCheck %s

//@ pure int sum(const int *a, int from, int to) = from < to ? sum(a, from, to - 1) + a[to - 1] : 0;
/*@ pure int count(const unsigned char *a, int from, int to, int value) =
      from < to ? count(a, from, to - 1, value) + (a[to - 1] == value ? 1 : 0) : 0; @*/

// CHECK: each_adds<0> ({{.*}}, contract proved
// CHECK: each_adds<1> ({{.*}}, contract violated
//@ requires n <= (long)gridDim.x * blockDim.x; kernel_ensures *total == \old(*total) + sum(in, 0, n);
template <int First>
__global__ void each_adds(const int *in, int *total, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; First <= i && i < n)
    atomicAdd(total, in[i]);
}
template __global__ void each_adds<0>(const int *, int *, int);
template __global__ void each_adds<1>(const int *, int *, int);

//@ pure int first(const int *a, int n) = n > 0 ? first(a, n - 1) + a[n - 1] : 0;

// CHECK: up_to_n ({{.*}}, contract proved
//@ requires n <= (long)gridDim.x * blockDim.x; kernel_ensures *total == \old(*total) + first(in, n);
__global__ void up_to_n(const int *in, int *total, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    atomicAdd(total, in[i]);
}

// CHECK: too_few ({{.*}}, contract violated
//@ kernel_ensures *total == \old(*total) + sum(in, 0, n);
__global__ void too_few(const int *in, int *total, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    atomicAdd(total, in[i]);
}

// CHECK: too_many ({{.*}}, contract violated
//@ requires n <= (long)gridDim.x * blockDim.x; kernel_ensures *total == \old(*total) + sum(in, 0, n);
__global__ void too_many(const int *in, int *total, int n) {
  atomicAdd(total, in[blockIdx.x * blockDim.x + threadIdx.x]);
}

// CHECK: each_row_adds ({{.*}}, contract violated
//@ requires n <= (long)gridDim.x * blockDim.x; kernel_ensures *total == \old(*total) + sum(in, 0, n);
__global__ void each_row_adds(const int *in, int *total, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n && threadIdx.y < 2)
    atomicAdd(total, in[i]);
}

// CHECK: each_warp_adds ({{.*}}, contract proved
//@ requires blockDim.x == 64 && n <= gridDim.x * 64L; kernel_ensures *total == \old(*total) + sum(in, 0, n);
__global__ void each_warp_adds(const int *in, int *total, int n) {
  const int i = blockIdx.x * 64 + threadIdx.x;
  int value = i < n ? in[i] : 0;
  for (int d = 16; d > 0; d /= 2)
    value += __shfl_down_sync(~0U, value, d);
  if (threadIdx.x % 32 == 0)
    atomicAdd(total, value);
}

// CHECK: histogram ({{.*}}, contract proved
/*@ requires n <= (long)gridDim.x * blockDim.x;
    kernel_ensures (\forall int v = 0 .. 256; bins[v] == \old(bins[v]) + count(in, 0, n, v)); @*/
__global__ void histogram(const unsigned char *in, int *bins, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    atomicAdd(&bins[in[i]], 1);
}

// CHECK: by_groups<256> ({{.*}}, contract proved
// CHECK: by_groups<255> ({{.*}}, contract {{violated|unknown}}
/*@ requires blockDim.x == 256 && n <= gridDim.x * 256L;
    kernel_ensures (\forall int v = 0 .. 256; bins[v] == \old(bins[v]) + count(in, 0, n, v)); @*/
template <int Merged>
__global__ void by_groups(const unsigned char *in, int *bins, int n) {
  __shared__ int own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  if (const int i = blockIdx.x * 256 + threadIdx.x; i < n)
    atomicAdd(&own[in[i]], 1);
  __syncthreads();
  if (threadIdx.x < Merged)
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
template __global__ void by_groups<256>(const unsigned char *, int *, int);
template __global__ void by_groups<255>(const unsigned char *, int *, int);
