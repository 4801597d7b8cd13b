// RUN: rm -rf %t && sheath memory %s -o %t --to zero-copy | FileCheck %s --check-prefix=NOTE
// RUN: grep -v // %t/%{s:basename} | FileCheck %s
#include "Inputs/kernels.cuh"

int main(int argc, char **) {
  int frame[4], *in, *out;
  cudaMalloc(&in, 16);
  cudaMalloc(&out, 16);
  for (int round = 0; round < 9; ++round) {
    // CHECK: frame[0] = round;
    frame[0] = round;
    cudaMemcpy(in, frame, 16, cudaMemcpyHostToDevice);
    // CHECK-NEXT: if (argc > 1)
    // CHECK-NEXT: { twice<<<1, 4>>>(in, out, 1);
    // CHECK-NEXT: cudaDeviceSynchronize(); }
    // NOTE: :[[@LINE+2]]:7: note: the host waits here, because this uses memory that it shares and line [[@LINE-5]] writes 'frame'
    if (argc > 1)
      twice<<<1, 4>>>(in, out, 1);
  }
}
