// RUN: exits 2 sheath verify %s 2>&1 | FileCheck %s

// CHECK: no launch of 'empty' satisfies all that is assumed of it [verify.assumption]
__global__ void empty(int *a, int n) {
  __requires(n > 4 && n < 3);
  a[0] = threadIdx.x;
}
