// RUN: exits 1 sheath verify %s --grid 4 --block 8 | FileCheck %s
#include <cooperative_groups.h>

// CHECK: ordered ({{.*}}): race proved, divergence proved
__global__ void ordered(int *a, int rounds) {
  const auto grid = cooperative_groups::this_grid();
  for (int round = 0; round < rounds; ++round) {
    const int next = a[grid.thread_rank() + 1];
    grid.sync();
    a[grid.thread_rank()] = next;
    grid.sync();
  }
}

// CHECK: one_too_few ({{.*}}): race violated, divergence proved
__global__ void one_too_few(int *a, int rounds) {
  const auto grid = cooperative_groups::this_grid();
  for (int round = 0; round < rounds; ++round) {
    const int next = a[grid.thread_rank() + 8];
    grid.sync();
    a[grid.thread_rank()] = next;
    __syncthreads();
  }
}

// CHECK: one_group ({{.*}}): race proved, divergence violated
__global__ void one_group() {
  if (blockIdx.x == 0)
    cooperative_groups::this_grid().sync();
}
