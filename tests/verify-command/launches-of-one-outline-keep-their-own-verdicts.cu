// Each kernel's launches differ only in a choice. One proof serves both, unless it needs what the choice is.
//
// RUN: exits 1 sheath verify %s | FileCheck %s
// CHECK-DAG: tested ({{.*}} bounds proved
// CHECK-DAG: smaller ({{.*}} bounds proved
// CHECK-DAG: larger ({{.*}} bounds violated

#include <cstdlib>

__global__ void tested(int *data) { data[threadIdx.x] = 0; }
__global__ void smaller(int *data) { data[threadIdx.x] = 0; }
__global__ void larger(int *data) { data[threadIdx.x] = 0; }

int main(int, char **argv) {
  const int size = atoi(argv[1]), a = atoi(argv[2]), b = atoi(argv[3]);
  if (size < 1 || size > 512 || a < 1 || a > 512 || b < 1 || b > 512)
    return 2;
  int *data;
  cudaMalloc(&data, size * sizeof(int));
  const int less_a = a < size ? a : size, less_b = b < size ? b : size, more_b = b < size ? size : b;
  smaller<<<1, less_a>>>(data);
  smaller<<<1, less_b>>>(data);
  larger<<<1, less_a>>>(data);
  larger<<<1, more_b>>>(data);
  const int first = a < b ? a : b, second = a < 9 ? b : a;
  if (first > size || second > size)
    return 2;
  tested<<<1, first>>>(data);
  tested<<<1, second>>>(data);
}
