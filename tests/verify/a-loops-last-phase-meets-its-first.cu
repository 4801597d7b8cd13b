// RUN: exits 1 sheath verify %s --grid 1 --block 64 | FileCheck %s

// CHECK: two_barriers ({{.*}}): race proved, divergence proved, bounds proved
__global__ void two_barriers(float *out, int n) {
  __shared__ float s[64];
  for (int k = 0; k < n; ++k) {
    s[threadIdx.x] = k;
    __syncthreads();
    out[threadIdx.x] += s[63 - threadIdx.x];
    __syncthreads();
  }
}

// CHECK: one_barrier ({{.*}}): race violated, divergence proved, bounds proved
__global__ void one_barrier(float *out, int n) {
  __shared__ float s[64];
  for (int k = 0; k < n; ++k) {
    s[threadIdx.x] = k;
    __syncthreads();
    out[threadIdx.x] += s[63 - threadIdx.x];
  }
}

// CHECK: double_buffer ({{.*}}): race proved, divergence proved, bounds proved
__global__ void double_buffer(float *out, int n) {
  __shared__ float first[64], second[64];
  float *from = first, *to = second;
  for (int k = 0; k < n; ++k) {
    to[threadIdx.x] = from[63 - threadIdx.x];
    __syncthreads();
    float *old = from;
    from = to;
    to = old;
  }
}

// CHECK: uneven ({{.*}}): race proved, divergence proved, bounds proved
__global__ void uneven(const int *counts, int n) {
  __shared__ float s[64];
  for (int k = 0; k < n; ++k) {
    s[threadIdx.x] = k;
    for (int j = 0; j < counts[k]; ++j)
      __syncthreads();
    __syncthreads();
    s[63 - threadIdx.x] += 1;
    __syncthreads();
  }
}

// CHECK: sometimes ({{.*}}): race violated, divergence proved, bounds proved
__global__ void sometimes(const int *flags, int n) {
  __shared__ float s[64];
  for (int k = 0; k < n; ++k) {
    s[threadIdx.x] = k;
    __syncthreads();
    s[63 - threadIdx.x] += 1;
    if (flags[k])
      __syncthreads();
  }
}
