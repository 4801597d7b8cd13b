// RUN: exits 1 sheath check %s | FileCheck %s --implicit-check-not='[memory.'

#include <cstdlib>

__global__ void mark(bool is_wanted, unsigned count, char *marks) {
  if (is_wanted && threadIdx.x < count)
    marks[threadIdx.x] = 1;
}

int main(int, char **argv) {
  const unsigned count = atoi(argv[1]) % 2 == 0 ? atoi(argv[2]) : 48;
  char *all, *marks;
  if (count < 1 || count > 64 || cudaMalloc(&all, count) != cudaSuccess || cudaMalloc(&marks, count) != cudaSuccess)
    abort();
  cudaMemset(all, 0, count);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} overruns 'all'{{.*}}[memory.
  cudaMemset(all, 0, count + 1);
  mark<<<1, 64>>>(atoi(argv[3]) != 0, count, marks);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'marks' {{.*}}[memory.uninitialised]
  cudaMemcpy(all, marks, count, cudaMemcpyDeviceToDevice);
  return cudaFree(all) | cudaFree(marks);
}
