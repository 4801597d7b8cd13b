// RUN: exits 3 sheath verify %s --grid 2 --block 8 | FileCheck %s

extern __device__ void elsewhere(int *);

// CHECK: the call of 'elsewhere(int*)' is not modelled [verify.not-modelled]
// CHECK: cannot tell whether this write of memory behind a pointer of unknown origin races

// CHECK: calls ({{.*}}): race unknown, divergence unknown, bounds unknown
__global__ void calls(int *a) { elsewhere(a); }

// CHECK: follows ({{.*}}): race unknown, divergence proved, bounds unknown
__global__ void follows(int **rows) { rows[blockIdx.x][threadIdx.x] = 0; }
