// RUN: exits 3 sheath verify %s --block 64 | FileCheck %s

// CHECK: hinted ({{.*}}): race unknown, divergence unknown, bounds unknown
__global__ void hinted() {
  __shared__ int s[32];
  if (threadIdx.x >= 32)
    __builtin_unreachable();
  s[threadIdx.x] = 1;
}

__device__ int below(int x, int limit) {
  if (x < limit)
    return x;
}

// CHECK: falls_off ({{.*}}): race unknown, divergence unknown, bounds unknown
__global__ void falls_off() {
  __shared__ int s[32];
  s[below(threadIdx.x, 32)] = 1;
}

// CHECK: returns ({{.*}}): race proved, divergence proved, bounds proved
__global__ void returns() {
  __shared__ int s[64];
  s[below(threadIdx.x, 64)] = 1;
}

// CHECK: traps ({{.*}}): race proved, divergence proved, bounds proved
__global__ void traps() {
  __shared__ int s[32];
  if (threadIdx.x >= 32)
    __trap();
  s[threadIdx.x] = 1;
}
