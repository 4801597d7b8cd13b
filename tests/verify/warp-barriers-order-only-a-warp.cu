// RUN: exits 1 sheath verify %s --block 64 | FileCheck %s

// CHECK: within ({{.*}}): race proved, divergence proved, bounds proved
__global__ void within() {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  __syncwarp();
  s[threadIdx.x ^ 1] += 1;
}

// CHECK: across ({{.*}}): race violated, divergence proved, bounds proved
__global__ void across() {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  __syncwarp();
  s[threadIdx.x ^ 32] += 1;
}
