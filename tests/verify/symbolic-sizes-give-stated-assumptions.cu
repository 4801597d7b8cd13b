// RUN: sheath verify %s | FileCheck %s

// CHECK: add ({{.*}}): race proved, divergence proved, bounds proved
// CHECK-DAG: assumes a, b, sum do not overlap
// CHECK-DAG: assumes sum has at least n elements
// CHECK-DAG: assumes gridDim.x * blockDim.x <= 2147483648
// CHECK-DAG: assumes blockDim.y == 1
__global__ void add(const float *a, const float *b, float *sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    sum[i] = a[i] + b[i];
}

// CHECK: transpose ({{.*}}): race proved, divergence proved, bounds proved
// CHECK: assumes out has at least w * h elements
__global__ void transpose(float *out, const float *in, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    out[x * h + y] = in[y * w + x];
}

// CHECK: volume ({{.*}}): race proved, divergence proved, bounds proved
__global__ void volume(float *out, int w, int h, int d) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    for (int z = 0; z < d; ++z)
      out[(z * h + y) * w + x] = 0;
}
