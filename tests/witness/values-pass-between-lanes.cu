// Each fault shows only if the collective before it gives the right values.
// RUN: exits 1 sheath verify %s --grid 1 --block 32 | FileCheck %s

__global__ void shuffled(int *out) { out[__shfl_down_sync(~0U, threadIdx.x, 1)] = threadIdx.x; }
// CHECK: error: {{.*}}out[31]

__global__ void counted(int *out) {
  if (__syncthreads_count(threadIdx.x < 5) == 5 && __ballot_sync(~0U, threadIdx.x & 1) == 0xaaaaaaaa)
    out[7] = threadIdx.x;
}
// CHECK: error: {{.*}}out[7]
