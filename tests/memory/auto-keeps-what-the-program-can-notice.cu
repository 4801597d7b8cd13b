// RUN: rm -rf %t && sheath memory %s -o %t --to auto | FileCheck %s --check-prefix=NOTE --implicit-check-not=async-copy
// RUN: grep -v '^ *//' %t/%{s:basename} | FileCheck %s --implicit-check-not="(&staged"
#include "Inputs/kernels.cuh"

#include <ctime>

int main(int argc, char **) {
  // CHECK: std::vector<int> timed(argc);
  // CHECK-NEXT: const sheath_pinned timed_pinned{{.*}}(timed.data(), timed.size() * sizeof(timed[0]));
  std::vector<int> timed(argc);
  // CHECK-NEXT: int *block = new int[argc];
  // CHECK-NEXT: sheath_pin(block, sizeof(int) * (argc));
  int *block = new int[argc];
  int staged[4] = {}, *device, *mapped;
  cudaMalloc(&device, 400);
  cudaMallocHost(&mapped, 16);
  for (int round = 0; round < argc; ++round) {
    // NOTE: :[[@LINE+1]]:5: note: this copy stays as it is: the host must wait here: line [[@LINE+2]] reads a clock
    cudaMemcpy(timed.data(), device, 4, cudaMemcpyDeviceToHost);
    std::printf("%ld\n", clock());

    // This copy is all that makes the host wait for the kernel.
    increment<<<1, 4>>>(mapped, 4);
    // NOTE: :[[@LINE+1]]:5: note: this copy stays as it is: the host must wait here: line [[@LINE+2]] reads 'mapped'
    cudaMemcpy(block, device, 4, cudaMemcpyDeviceToHost);
    std::printf("%d\n", mapped[0]);

    // Pinned, this array could change while it is being copied.
    cudaMemcpyAsync(device, staged, sizeof staged, cudaMemcpyHostToDevice);
    staged[0] = round;
    cudaDeviceSynchronize();
  }
  // CHECK: sheath_unpin(block);
  // CHECK-NEXT: delete[] block;
  delete[] block;
}
