// RUN: rm -rf %t && sheath memory %s -o %t --to zero-copy | FileCheck %s --implicit-check-not=dropped-copy
#include "Inputs/kernels.cuh"

// CHECK: :[[@LINE+1]]:48: note: this copy stays
static void upload(int *to, const int *from) { cudaMemcpy(to, from, 16, cudaMemcpyHostToDevice); }

#define DOWNLOAD(to, from) cudaMemcpy(to, from, 16, cudaMemcpyDeviceToHost)

struct misaligned {
  int first;
  int values[4];
};

__global__ void wide(const int4 *in, int *out) { *out = in->x + in->w; }

int main() {
  int fine[4] = {}, needed[4] = {}, result[4], *a, *b, *c, *d;
  misaligned odd{};
  cudaMalloc(&a, 16);
  cudaMalloc(&b, 16);
  cudaMalloc(&c, 16);
  cudaMalloc(&d, 16);
  upload(a, fine);
  upload(b, needed);
  increment<<<1, 4>>>(b, 4);
  twice<<<1, 4>>>(a, c, 4);
  // CHECK: :[[@LINE+1]]:3: note: this copy stays: it is in a macro's definition
  DOWNLOAD(result, c);
  // CHECK: :[[@LINE+1]]:3: note: this copy stays: the kernel at line [[@LINE+2]] may need more alignment than 'odd.values' has
  cudaMemcpy(d, odd.values, 16, cudaMemcpyHostToDevice);
  wide<<<1, 1>>>(reinterpret_cast<int4 *>(d), c);
  return needed[0] + result[0];
}
