// RUN: rm -rf %t && sheath memory %s -o %t --to unified | FileCheck %s --implicit-check-not=dropped-copy
#include "Inputs/kernels.cuh"

struct cursor {
  int values[4] = {};
  int *next = values;
};

int main(int argc, char **) {
  int *optional = argc > 1 ? new int[4] : nullptr;
  int after_reset[4], *a, *b, *c;
  cursor list;
  cudaMalloc(&a, 16);
  cudaMalloc(&b, 16);
  cudaMalloc(&c, 16);
  *list.next = 1;
  // CHECK: :[[@LINE+1]]:3: note: this copy stays: 'list' is declared or used in a way that cannot move
  cudaMemcpy(a, list.values, 16, cudaMemcpyHostToDevice);
  twice<<<1, 4>>>(a, b, 4);
  twice<<<1, 4>>>(b, c, 4);
  // CHECK: :[[@LINE+2]]:5: note: this copy stays: 'optional' may not exist yet, or has no name, where 'b' is allocated
  if (optional != nullptr)
    cudaMemcpy(optional, b, 16, cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE+1]]:3: note: this copy stays: 'after_reset'
  cudaMemcpy(after_reset, c, 16, cudaMemcpyDeviceToHost);
  cudaDeviceReset();
  return after_reset[0];
}
