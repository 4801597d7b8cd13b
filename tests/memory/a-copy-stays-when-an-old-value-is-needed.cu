// RUN: rm -rf %t && sheath memory %s -o %t --to zero-copy | FileCheck %s --implicit-check-not=dropped-copy
#include "Inputs/kernels.cuh"

static int *allocate() {
  int *device;
  cudaMalloc(&device, 16);
  return device;
}

void elsewhere(int *);

int main(int argc, char **) {
  int before[4] = {1, 2, 3, 4}, reused[4] = {}, late[4] = {}, given[4] = {}, either[2][4] = {}, other[4] = {};
  int *a, *b, *c, *d, *e, *f, *out = allocate();
  cudaMalloc(&a, 16);
  cudaMalloc(&b, 16);
  cudaMalloc(&c, 16);
  cudaMalloc(&d, 16);
  cudaMalloc(&e, 16);
  cudaMalloc(&f, 32);

  // CHECK: :[[@LINE+1]]:3: note: this copy stays: line [[@LINE+3]] reads 'before', whose own value would be lost when line [[@LINE+2]] writes 'a'
  cudaMemcpy(a, before, 16, cudaMemcpyHostToDevice);
  increment<<<1, 4>>>(a, 4);
  std::printf("%d\n", before[0]);

  // CHECK: :[[@LINE+1]]:3: note: this copy stays: line [[@LINE+3]] reads 'b', whose own value would be lost when line [[@LINE+2]] writes 'reused'
  cudaMemcpy(b, reused, 16, cudaMemcpyHostToDevice);
  reused[0] = 9;
  twice<<<1, 4>>>(b, out, 4);

  // A value that is read one round late.
  for (int round = 0; round < argc; ++round) {
    twice<<<1, 4>>>(out, c, 4);
    std::printf("%d\n", late[0]);
    // CHECK: :[[@LINE+1]]:5: note: this copy stays: line [[@LINE-1]] reads 'late'
    cudaMemcpy(late, c, 16, cudaMemcpyDeviceToHost);
  }

  // CHECK: :[[@LINE+1]]:3: note: this copy stays: code or pointers that are not followed may reach 'd'
  cudaMemcpy(d, given, 16, cudaMemcpyHostToDevice);
  elsewhere(d);

  // CHECK: :[[@LINE+1]]:3: note: this copy stays: one end may be any of several objects
  cudaMemcpy(e, argc > 1 ? either[0] : other, 16, cudaMemcpyHostToDevice);

  // CHECK: :[[@LINE+1]]:3: note: this copy stays: 'f' is not known to fit in 'other'
  cudaMemcpy(f, other, 16, cudaMemcpyHostToDevice);
}
