// RUN: exits 3 sheath verify %s | FileCheck %s
#include <algorithm>
#include <cstdio>

// CHECK: by_value ({{.*}}): race proved
__global__ void by_value(int *out) { *out = threadIdx.x; }
// CHECK: by_reference ({{.*}}): race unknown
__global__ void by_reference(int *out) { *out = threadIdx.x; }
// CHECK: by_printf ({{.*}}): race unknown
__global__ void by_printf(int *out) { *out = threadIdx.x; }

int main() {
  int *out, low = 1, high = 5, printed = 1;
  cudaMalloc(&out, 4);
  const int copy = std::min(low, high), &least = std::min(low, high);
  low = 2;
  by_value<<<1, copy>>>(out);
  by_reference<<<1, least>>>(out);
  printf("ab%n", &printed);
  by_printf<<<1, printed>>>(out);
}
