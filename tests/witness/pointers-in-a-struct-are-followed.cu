// RUN: exits 1 sheath verify %s | FileCheck %s

struct view {
  int length;
  float *values;
};

// CHECK: :[[@LINE+4]]:{{.*}} error: race on
__global__ void shift(view all) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + 1 < all.length)
    all.values[i] = all.values[i + 1];
}
