// RUN: rm -rf %t && sheath memory %s -o %t --to unified > /dev/null
// RUN: FileCheck %s < %t/*.cu
#include "Inputs/kernels.cuh"

int made = 0;

static void check(cudaError_t status, ...) {
  if (status != cudaSuccess)
    std::exit(1);
}

static void count_and_check(cudaError_t status, int = ++made) {
  if (status != cudaSuccess)
    std::exit(1);
}

int main() {
  int first[4] = {}, second[4] = {}, third[4] = {};
  int *a, *b, *c;
  cudaMalloc(&a, 16);
  cudaMalloc(&b, 16);
  cudaMalloc(&c, 16);
  // CHECK: {{^}}  check(cudaSuccess, ++made);
  check(cudaMemcpy(a, first, 16, cudaMemcpyHostToDevice), ++made);
  // CHECK: {{^}}  check(cudaSuccess, __atomic_add_fetch
  check(cudaMemcpy(b, second, 16, cudaMemcpyHostToDevice), __atomic_add_fetch(&made, 1, __ATOMIC_RELAXED));
  // CHECK: {{^}}  count_and_check(cudaSuccess);
  count_and_check(cudaMemcpy(c, third, 16, cudaMemcpyHostToDevice));
  twice<<<1, 4>>>(a, b, 4);
  twice<<<1, 4>>>(b, c, 4);
  cudaDeviceSynchronize();
  return made;
}
