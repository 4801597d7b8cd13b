// RUN: exits 1 sheath verify %s --grid 2 --block 8 | FileCheck %s

// CHECK: device_wide ({{.*}}): race proved, divergence proved, bounds proved
// CHECK: assumes bins has at least 256 elements
__global__ void device_wide(int *bins, const unsigned char *in) { atomicAdd(&bins[in[threadIdx.x]], 1); }

// CHECK: block_wide ({{.*}}): race violated, divergence proved, bounds proved
__global__ void block_wide(int *total) { atomicAdd_block(total, 1); }

// CHECK: mixed ({{.*}}): race violated, divergence proved, bounds proved
__global__ void mixed(int *total) {
  if (atomicAdd(total, 1) >= 0 && threadIdx.x == 3)
    *total = 0;
}
