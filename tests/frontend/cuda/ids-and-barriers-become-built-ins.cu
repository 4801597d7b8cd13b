// RUN: kernel-ir %s | FileCheck %s --implicit-check-not=nvvm
#include <cooperative_groups.h>

// CHECK: kernel ids at line [[@LINE+5]], at most 128
// CHECK: @__sheath_local_id(i32 1)
// CHECK: @__sheath_local_size(i32 2)
// CHECK: @__sheath_group_id(i32 0)
// CHECK: @__sheath_group_count(i32 1)
__global__ void __launch_bounds__(128) ids(int *out) { *out = threadIdx.y + blockDim.z + blockIdx.x + gridDim.y; }

// CHECK-LABEL: kernel counts
// CHECK: @__sheath_barrier(i32 3)
// CHECK: @__sheath_barrier(i32 3)
// CHECK: @__sheath_tally(
__global__ void counts(int *out) {
  __syncthreads();
  *out = __syncthreads_count(*out);
}

// CHECK-LABEL: kernel groups
// CHECK: @__sheath_barrier(i32 3)
// CHECK: @__sheath_sub_group_barrier(i32 -1)
__global__ void groups() {
  const auto block = cooperative_groups::this_thread_block();
  block.sync();
  cooperative_groups::tiled_partition<32>(block).sync();
}

// CHECK-LABEL: kernel collectives
// CHECK: @__sheath_shuffle(i32 15,
// CHECK: @__sheath_shuffle(i32 -1,
// CHECK: @__sheath_ballot(i32 3,
__global__ void collectives(int *out) { *out = __shfl_down_sync(15, *out, 1) + __shfl(*out, 2) + __any_sync(3, *out); }
