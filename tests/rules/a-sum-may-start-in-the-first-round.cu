// RUN: exits 1 sheath check %s | FileCheck %s --implicit-check-not=error:

__global__ void add(bool is_first, int *sums) { sums[threadIdx.x] = is_first ? 0 : sums[threadIdx.x] / 2; }

// CHECK: :[[@LINE+1]]:{{.*}} error: this reads a part of 'other' that nothing has written
__global__ void forget(int round, int *sums) { sums[threadIdx.x] = sums[threadIdx.x] / 2 + round; }

int main() {
  int *sums, *other;
  if (cudaMalloc(&sums, 256) != cudaSuccess || cudaMalloc(&other, 256) != cudaSuccess)
    return 1;
  for (int round = 0; round < 100; ++round) {
    add<<<1, 64>>>(round == 0, sums);
    forget<<<1, 64>>>(round, other);
  }
  return cudaGetLastError() != cudaSuccess || cudaFree(sums) != cudaSuccess || cudaFree(other) != cudaSuccess;
}
