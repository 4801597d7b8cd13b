// RUN: exits 1 sheath verify %s --grid 1 --block 256 | FileCheck %s

// CHECK: reorder ({{.*}}): race proved, divergence proved, bounds proved
__global__ void reorder(const float *from, float *to) { to[__brev(threadIdx.x) >> 24] = from[threadIdx.x]; }

// CHECK: drops_a_bit ({{.*}}): race violated
__global__ void drops_a_bit(const float *from, float *to) { to[__brev(threadIdx.x) >> 25] = from[threadIdx.x]; }
