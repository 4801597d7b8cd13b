// RUN: exits 1 sheath verify %s --grid 1 --block 512 | FileCheck %s

// CHECK: narrow ({{.*}}): race violated, divergence proved, bounds proved
__global__ void narrow(int *a) { a[(unsigned char)threadIdx.x] = threadIdx.x; }

// CHECK: overflowing ({{.*}}): race violated, divergence proved, bounds proved
__global__ void overflowing(char *a) { a[threadIdx.x * 0x1000000u >> 24] = threadIdx.x; }

// CHECK: odd_multiple ({{.*}}): race proved, divergence proved, bounds proved
__global__ void odd_multiple(int *a) { a[threadIdx.x * 77u % 512u] = 0; }

// CHECK: underflow ({{.*}}): race proved, divergence proved, bounds violated
__global__ void underflow(int *out) {
  __shared__ int s[512];
  out[threadIdx.x] = s[threadIdx.x - 1];
}
