// RUN: exits 1 sheath verify %s --grid 1 --block 8 | FileCheck %s

// CHECK: [[#@LINE+3]]:{{.*}} race on found[0]{{.*}} [verify.same-value-race]
__global__ void flag(int *found, const int *in) {
  if (in[threadIdx.x] > 5)
    *found = 1;
}

// CHECK: [[#@LINE+1]]:{{.*}} race on out[0]{{.*}} [verify.race]
__global__ void equal_only_by_chance(int *out, const int *in) { *out = in[threadIdx.x]; }
