// RUN: exits 3 sheath verify %s | FileCheck %s

// CHECK: twice ({{.*}}): race unknown, divergence proved, bounds proved
__global__ void twice(int *out, int *in) { out[threadIdx.x] = in[threadIdx.x + 1]; }

// CHECK: too_short ({{.*}}): race proved, divergence proved, bounds unknown
__global__ void too_short(int *out) { out[threadIdx.x] = 1; }

// CHECK: either ({{.*}}): race proved, divergence proved, bounds proved
// CHECK-NOT: assumes
__global__ void either(int *out) { out[threadIdx.x] = 1; }

int main(int count, char **) {
  int *a, *b, *small;
  cudaMalloc(&a, 1024);
  cudaMalloc(&b, 1024);
  cudaMalloc(&small, 32);
  twice<<<1, 64>>>(a, count > 1 ? a : b);
  too_short<<<1, 64>>>(count > 1 ? a : small);
  either<<<1, 64>>>(count > 1 ? a : b);
}
