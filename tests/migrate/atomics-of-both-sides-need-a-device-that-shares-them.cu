// Pinned memory would lose updates, so there the program stops at its start.
// RUN: rm -rf %t && sheath migrate %s -o %t
// RUN: sheath++ --targets=cpu,compute_75 -O0 %t/*.cpp -o %t/app
// RUN: env SHEATH_DEVICE=cpu %t/app | FileCheck %s
// RUN: env SHEATH_SHARED_MEMORY=managed on-stand-in %t/app | FileCheck %s
// RUN: exits 1 env SHEATH_SHARED_MEMORY=pinned on-stand-in %t/app 2>&1 | FileCheck %s --check-prefix=PINNED
// CHECK: total 65
// PINNED: fault {{.*}} needs SHEATH_SHARED_MEMORY=managed
#include <cstdio>

__global__ void count(int *total) { atomicAdd_system(total, 1); }

int main() {
  int *total;
  cudaMallocManaged(&total, sizeof(int));
  *total = 0;
  count<<<2, 32>>>(total);
  __sync_fetch_and_add(total, 1);
  cudaDeviceSynchronize();
  std::printf("total %d\n", *total);
}
