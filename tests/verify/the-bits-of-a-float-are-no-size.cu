// RUN: exits 1 sheath verify %s --grid 1 --block 32 | FileCheck %s

__device__ int table[2];

// CHECK: by_sign ({{.*}}): race proved, divergence proved, bounds violated
__global__ void by_sign(int *out, float x) { out[threadIdx.x] = table[__float_as_int(x) < 0 ? 5 : 0]; }

struct gain {
  float x;
};

// CHECK: of_a_member ({{.*}}): race proved, divergence proved, bounds violated
__global__ void of_a_member(int *out, gain g) { out[threadIdx.x] = table[__float_as_uint(g.x) >> 31 != 0 ? 5 : 0]; }
