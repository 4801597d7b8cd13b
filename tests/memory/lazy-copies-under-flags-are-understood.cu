// RUN: rm -rf %t && sheath memory %s -o %t/right --to unified | FileCheck %s --check-prefix=RIGHT --implicit-check-not=kept-copy
// RUN: sheath memory %s -o %t/stale --to unified -- -DFORGETS | FileCheck %s --check-prefix=STALE --implicit-check-not=dropped-copy
#include "Inputs/kernels.cuh"

static int sums[4];

int main(int argc, char **) {
  int *device;
  unsigned char newer_on_device = false, newer_on_host = true;
  cudaMalloc(&device, sizeof sums);
  for (int round = 0; round < argc; ++round) {
    if (round % 3 == 0) {
      if (newer_on_host)
        // RIGHT: :[[@LINE+1]]:9: note: this copy is dropped
        cudaMemcpy(device, sums, sizeof sums, cudaMemcpyHostToDevice);
      newer_on_host = false;
      increment<<<1, 4>>>(device, 4);
#ifndef FORGETS
      newer_on_device = true;
#endif
    }
    if (newer_on_device) {
      // RIGHT: :[[@LINE+2]]:7: note: this copy is dropped, because 'device' is 'sums' itself; its wait stays
      // STALE: this copy stays: line [[@LINE+4]] reads 'sums', whose own value would be lost
      cudaMemcpy(sums, device, sizeof sums, cudaMemcpyDeviceToHost);
      newer_on_device = false;
    }
    sums[0] += round;
    newer_on_host = true;
  }
}
