// RUN: exits 1 sheath verify %s | FileCheck %s

// CHECK: grid_stride ({{.*}}): race proved, divergence proved, bounds proved
__global__ void grid_stride(float *a, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    a[i] *= 2;
}

// CHECK: wide_step ({{.*}}): race proved, divergence proved, bounds proved
__global__ void wide_step(float *a, int n) {
  const size_t step = (size_t)blockDim.x * gridDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += step)
    a[i] *= 2;
}

// CHECK: pointer_walk ({{.*}}): race proved, divergence proved, bounds proved
__global__ void pointer_walk(float *a) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (float *p = a + 8 * i, *end = p + 8; p != end; ++p)
    *p = 0;
}

// CHECK: downwards ({{.*}}): race proved, divergence proved, bounds proved
__global__ void downwards(float *a, int m) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = m - 1; j >= 0; --j)
    a[i * m + j] = 0;
}

// CHECK: short_stride ({{.*}}): race violated, divergence proved, bounds proved
__global__ void short_stride(float *a, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x)
    a[i] += 1;
}

// CHECK: one_too_many ({{.*}}): race violated, divergence proved, bounds proved
__global__ void one_too_many(float *a) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j <= 8; ++j)
    a[8 * i + j] = i;
}
