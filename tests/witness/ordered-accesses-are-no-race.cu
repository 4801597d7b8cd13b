// The prover cannot decide these, so they are run. A run must not report accesses that the language orders.
// RUN: exits 3 sheath verify %s --grid 2 --block 64 | FileCheck %s
// CHECK: 3 kernels: 0 proved, 0 violated, 3 unknown

__global__ void lock(int *held, int *sum) {
  if (threadIdx.x != 0)
    return;
  while (atomicCAS(held, 0, 1) != 0) {
  }
  __threadfence();
  *sum += 1;
  __threadfence();
  atomicExch(held, 0);
}

__global__ void last_group_sums(unsigned *done, int *parts, int *sum) {
  if (threadIdx.x != 0)
    return;
  parts[blockIdx.x] = 1;
  __threadfence();
  if (atomicAdd(done, 1) == gridDim.x - 1)
    atomicAdd(sum, parts[0] + parts[1]);
}

__device__ void unseen();

__global__ void may_be_a_barrier(int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 1;
  unseen();
  out[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];
}
