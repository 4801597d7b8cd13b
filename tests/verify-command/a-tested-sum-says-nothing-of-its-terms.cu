// The sum is small, but it may have wrapped round.
//
// RUN: not sheath verify %s | FileCheck %s
// CHECK-DAG: by_sum ({{.*}} bounds proved
// CHECK-DAG: by_term ({{.*}} bounds {{violated|unknown}}

#include <cstdlib>

__global__ void by_sum(int *data, unsigned at) { data[at] = 0; }
__global__ void by_term(int *data, unsigned at) { data[at] = 0; }

int main(int, char **argv) {
  const unsigned a = atoi(argv[1]), b = atoi(argv[2]);
  if (a + b > 63)
    return 2;
  int *data;
  cudaMalloc(&data, 64 * sizeof(int));
  by_sum<<<1, 1>>>(data, a + b);
  by_term<<<1, 1>>>(data, a);
}
