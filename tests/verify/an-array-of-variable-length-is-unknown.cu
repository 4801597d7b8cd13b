// RUN: exits 3 sheath verify %s --assume 'n == 100' | FileCheck %s

// CHECK: fits ({{.*}}): race unknown, divergence unknown, bounds unknown
__global__ void fits(int n) {
  int *p = static_cast<int *>(__builtin_alloca(n));
  p[5] = 1;
}
