// RUN: exits 1 sheath verify %s | FileCheck %s
#include <cstdlib>

#define KERNEL(name)                                                                                                   \
  __global__ void name(const float *in, float *out, int n) {                                                           \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                                                               \
    if (i < n)                                                                                                         \
      out[i] = in[n - 1 - i];                                                                                          \
  }
// CHECK-DAG: right ({{.*}}): race proved, divergence proved, bounds proved
KERNEL(right)
// CHECK-DAG: too_short ({{.*}}): race proved, divergence proved, bounds violated
KERNEL(too_short)
// CHECK-DAG: passed_twice ({{.*}}): race violated
KERNEL(passed_twice)
// CHECK-DAG: guarded ({{.*}}): race proved, divergence proved, bounds proved
KERNEL(guarded)
// CHECK-DAG: not_guarded ({{.*}}): race proved, divergence proved, bounds violated
KERNEL(not_guarded)

int main(int, char **argv) {
  const int n = atoi(argv[1]);
  float *in, *out, *bytes, *small;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  cudaMalloc(&bytes, n);
  cudaMalloc(&small, 400);
  right<<<(n + 255) / 256, 256>>>(in, out, n);
  too_short<<<(n + 255) / 256, 256>>>(in, bytes, n);
  passed_twice<<<(n + 255) / 256, 256>>>(out, out, n);
  not_guarded<<<1, 256>>>(in, small, n);
  if (n > 100)
    return 1;
  guarded<<<1, 256>>>(in, small, n);
}
