// RUN: %optimise %s | FileCheck %s
// CHECK: 7 2
#include <cstdio>

__global__ void add(int *out, const int *in, int k) { out[threadIdx.x] = in[threadIdx.x] + k; }

static int step(int k);
static const int warm_up = step(1) + step(2);

static int step(int k) {
  static const int table[4] = {1, 2, 3, 4};
  int *in, *out, result[4];
  cudaMalloc(&in, 16);
  cudaMalloc(&out, 16);
  cudaMemcpy(in, table, 16, cudaMemcpyHostToDevice);
  add<<<1, 4>>>(out, in, k);
  cudaMemcpy(result, out, 16, cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);
  return result[1];
}

int main() { std::printf("%d %d\n", warm_up, step(0)); }
