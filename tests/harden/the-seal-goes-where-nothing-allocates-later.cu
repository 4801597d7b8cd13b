// RUN: rm -rf %t && despite-rules sheath harden %s -o %t/once --memory traditional -- -DCASE=0 > %t.out
// RUN: FileCheck %s --check-prefix=SEALED < %t/once/the-seal-goes-where-nothing-allocates-later.cpp
// RUN: sheath++ -DCASE=0 --targets=cpu %t/once/*.cpp -o %t/program && env SHEATH_DEVICE=cpu %t/program | FileCheck %s
// CHECK: total 30
//
// Memory of a size that is not known, and a stream, are made between the kernels.
// RUN: for case in 1 2; do \
// RUN:   despite-rules sheath harden %s -o %t/$case --memory traditional -- -DCASE=$case 2>&1 | FileCheck %s --check-prefix=OPEN && \
// RUN:   ! grep -q '^ *sheath::seal' %t/$case/*.cpp || exit 1; \
// RUN: done
// OPEN: the runtime is not sealed: no place that runs once lies between this and a later kernel
#include <cstdio>

__global__ void add(int *total, const int *amount) { *total += *amount; }

static void step(int *total, int amount, int count) {
  int *on_device;
  cudaMalloc(&on_device, (CASE == 1 ? count : 1) * sizeof(int));
  if (CASE == 2) {
    cudaStream_t unused;
    cudaStreamCreate(&unused);
  }
  cudaMemcpy(on_device, &amount, sizeof amount, cudaMemcpyHostToDevice);
  add<<<1, 1>>>(total, on_device);
  cudaFree(on_device);
}

static void run(int count) {
  int *total;
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  // SEALED: {{^}}  sheath::seal();
  // SEALED-NEXT: {{^}}  for (int i = 1;
  for (int i = 1; i <= 4; ++i)
    step(total, i * i, count + i);
  int result = 0;
  cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
  cudaFree(total);
  std::printf("total %d\n", result);
}

int main(int argc, char **) { run(argc); }
