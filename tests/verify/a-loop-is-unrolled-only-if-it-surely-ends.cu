// RUN: exits 1 sheath verify %s --grid 1 --block 2 | FileCheck %s

// Each value trails the other by one iteration, which must not be mistaken for their being equal.
// CHECK: trailing ({{.*}}): race violated
__global__ void trailing(int *a) {
  int behind = 0, ahead = 1;
  for (int turn = 0; behind < min(ahead, 1 << 20); ++turn) {
    a[turn < 5 ? threadIdx.x + 2 * behind : 0] = threadIdx.x;
    behind = ahead;
    ahead *= 3;
  }
}
