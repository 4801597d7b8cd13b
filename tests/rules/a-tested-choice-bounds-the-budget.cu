// RUN: sheath check %s --format json | FileCheck %s
// CHECK: "total": 4000000

#include <cstdlib>

int main(int argc, char **argv) {
  const int width = argc > 1 ? atoi(argv[1]) : 64, height = argc > 2 ? atoi(argv[2]) / 2 : 48;
  if (width < 1 || width > 1000 || height < 1 || height > 1000)
    return 2;
  float *picture;
  if (cudaMalloc(&picture, sizeof(float) * width * height) != cudaSuccess)
    return 1;
  return cudaFree(picture) != cudaSuccess;
}
