// RUN: rm -rf %t && sheath memory %s -o %t --to unified | FileCheck %s --implicit-check-not=dropped-copy
#include "Inputs/kernels.cuh"

struct frame {
  int values[4];
};

int main() {
  frame current = {};
  int *device;
  cudaMalloc(&device, 16);
  cudaMemset(device, 0, 16);
  increment<<<1, 4>>>(device, 4);
  // CHECK: :[[@LINE+1]]:3: note: this copy stays: 'current' is declared or used in a way that cannot move
  cudaMemcpy(current.values, device, 16, cudaMemcpyDeviceToHost);
  decltype(current) changed = current; // a reference, if `current` were one
  changed.values[0] = 5;
  return current.values[0];
}
