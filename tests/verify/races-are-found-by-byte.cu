// RUN: exits 1 sheath verify %s --grid 1 --block 64 | FileCheck %s

struct pair {
  short first, second;
};

// CHECK: fields ({{.*}}): race proved, divergence proved, bounds proved
__global__ void fields(pair *p) {
  p[threadIdx.x].first = 1;
  p[threadIdx.x + 1].second = 2;
}

// CHECK: punned ({{.*}}): race violated, divergence proved, bounds proved
__global__ void punned(int *a) {
  a[threadIdx.x] = 1;
  ((char *)a)[4 * threadIdx.x + 5] = 2;
}

// CHECK: copied ({{.*}}): race violated, divergence proved, bounds proved
__global__ void copied(char *a, const char *b) { memcpy(a + 4 * threadIdx.x, b, 5); }
