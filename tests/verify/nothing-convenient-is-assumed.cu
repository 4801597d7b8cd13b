// RUN: exits 1 sheath verify %s | FileCheck %s

// CHECK: one_group ({{.*}}): race violated, divergence proved, bounds proved
__global__ void one_group(int *a) { a[threadIdx.x] = blockIdx.x; }

// CHECK: lock_step ({{.*}}): race violated, divergence proved, bounds proved
__global__ void lock_step(int *out) {
  __shared__ volatile int s[1056];
  s[threadIdx.x] += s[threadIdx.x ^ 1];
}

// CHECK: negative_offset ({{.*}}): race proved, divergence proved, bounds violated
__global__ void negative_offset(int *a, int offset) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i + offset] = 0;
}

// CHECK: loaded_index ({{.*}}): race proved, divergence proved, bounds violated
__global__ void loaded_index(int *out, const int *table, const int *index) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = table[index[i]];
}

// CHECK: unsigned_index ({{.*}}): race proved, divergence proved, bounds unknown
__global__ void unsigned_index(int *out, const int *table, const unsigned *index) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = table[index[i]];
}

// CHECK: zero_stride ({{.*}}): race violated, divergence proved, bounds violated
__global__ void zero_stride(int *a, int stride) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i * stride] = i;
}
