// RUN: sheath verify %s --block 64 | FileCheck %s
// CHECK: race proved, divergence proved, bounds proved
__constant__ int table[2];

__global__ void run(int *out) {
  __shared__ int tile[64];
  int own = 0;
  int *either = threadIdx.x % 2 ? out : tile;
  if (!__isGlobal(out) || !__isShared(tile) || !__isConstant(table) || !__isLocal(&own) || __isGlobal(table) ||
      __isShared(either) == threadIdx.x % 2)
    tile[64] = 1;
}
