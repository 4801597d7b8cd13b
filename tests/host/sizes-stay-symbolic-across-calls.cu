// RUN: host-model %s | FileCheck %s
#include <cstdlib>

__global__ void scale(float *data, int n) {}

static int groups_for(int n, int size) { return (n + size - 1) / size; }

static void run(float *data, int n) { scale<<<groups_for(n, 256), 256>>>(data + 2, n - 2); }

int main(int, char **argv) {
  const int n = atoi(argv[1]);
  float *device;
  // CHECK: allocate device device[atoi(argv[1]) * 4]
  cudaMalloc(&device, n * sizeof(float));
  // CHECK: call run
  // CHECK-NEXT: launch scale groups ((atoi(argv[1]) + 255) / 256, 1, 1) group size (256, 1, 1) with (device+8, atoi(argv[1]) + -2)
  run(device, n);
  // CHECK: release device
  cudaFree(device);
}
