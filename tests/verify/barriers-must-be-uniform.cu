// RUN: exits 1 sheath verify %s --block 64 | FileCheck %s

// CHECK: by_group ({{.*}}): race proved, divergence proved, bounds proved
__global__ void by_group(const int *flags) {
  if (flags[blockIdx.x])
    __syncthreads();
}

// CHECK: by_item ({{.*}}): race proved, divergence violated, bounds proved
__global__ void by_item(const int *flags) {
  if (flags[threadIdx.x])
    __syncthreads();
}

// CHECK: by_trip_count ({{.*}}): race proved, divergence violated, bounds proved
__global__ void by_trip_count(int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    __syncthreads();
}

// CHECK: equal_trip_counts ({{.*}}): race proved, divergence proved, bounds proved
__global__ void equal_trip_counts() {
  for (int i = threadIdx.x; i < 256; i += blockDim.x)
    __syncthreads();
}

// CHECK: broadcast ({{.*}}): race proved, divergence proved, bounds proved
__global__ void broadcast(const int *counts) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = counts[blockIdx.x];
  __syncthreads();
  for (int k = 0; k < count; ++k)
    __syncthreads();
}

// A value that races need not be the same for all.
// CHECK: racy_broadcast ({{.*}}): race violated, divergence {{violated|unknown}}
__global__ void racy_broadcast() {
  __shared__ int turn;
  if (threadIdx.x == 5)
    turn = 1;
  if (turn == 0)
    __syncthreads();
}
