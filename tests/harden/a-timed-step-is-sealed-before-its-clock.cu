// RUN: rm -rf %t && despite-rules sheath harden %s -o %t --memory traditional > %t.out
// RUN: FileCheck %s --check-prefix=CODE < %t/a-timed-step-is-sealed-before-its-clock.cpp
// RUN: sheath++ --targets=cpu,compute_75 %t/*.cpp -o %t/program
// RUN: %t/program | FileCheck %s && on-stand-in %t/program | FileCheck %s
// CHECK: total 100, timed 100
#include <cstdio>

__global__ void count(int *total) { ++*total; }

int main() {
  int *total, result = 0, timed = 0;
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  // CODE: {{^}}  sheath::seal();
  // CODE-NEXT: {{^}}  sheath::require(sheath::record(start
  cudaEventRecord(start);
  for (int step = 0; step < 100; ++step) {
    count<<<1, 1>>>(total);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float time = -1;
    cudaEventElapsedTime(&time, start, stop);
    timed += time >= 0;
  }
  cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
  std::printf("total %d, timed %d\n", result, timed);
}
