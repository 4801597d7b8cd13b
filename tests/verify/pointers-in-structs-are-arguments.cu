// RUN: exits 1 sheath verify %s | FileCheck %s

struct view {
  float *data;
  int size;
};

// CHECK: clear ({{.*}}): race proved, divergence proved, bounds proved
__global__ void clear(view v) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < v.size)
    v.data[i] = 0;
}

// CHECK: shift ({{.*}}): race violated, divergence proved, bounds proved
__global__ void shift(view v) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < v.size)
    v.data[i] = v.data[i + 1];
}
