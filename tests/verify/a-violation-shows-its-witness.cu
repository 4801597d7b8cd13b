// RUN: exits 1 sheath verify %s --grid 1 --block 2 | FileCheck %s

// CHECK: [[#@LINE+5]]:{{.*}} error: race on out[{{[0-9]+}}]: work-item {{[01]}} of group 0 writes it here [verify.race]
// CHECK: note: work-item {{[01]}} of group 0 writes it here
// CHECK: note: this happened in a run with grid 1, block 2, key = 7, in[0] = 7, in[1] = 7
__global__ void scatter(int *out, const int *in, int key) {
  if (key == 7 && in[threadIdx.x] == key)
    out[0] = threadIdx.x;
}
