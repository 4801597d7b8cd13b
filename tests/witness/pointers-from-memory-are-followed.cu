// RUN: exits 1 sheath verify %s --grid 1 --block 4 | FileCheck %s

// CHECK: :[[@LINE+1]]:{{.*}} error: race on byte 4 of a buffer that rows points to
__global__ void shift(float **rows) { rows[1][threadIdx.x] = rows[1][threadIdx.x + 1]; }

// CHECK: :[[@LINE+3]]:{{.*}} error: out of bounds: work-item 3 of group 0 writes memory through a null pointer
__global__ void sometimes_null(int *a) {
  int *mine = threadIdx.x < 3 ? a + threadIdx.x : nullptr;
  *mine = 1;
}

// A pointer in memory is not taken to be null.
// CHECK: copied ({{.*}}): race {{proved|unknown}}, divergence proved, bounds unknown
struct row {
  float *values[2];
};
__global__ void copied(const row *rows, int which) {
  const row mine = rows[threadIdx.x];
  mine.values[which & 1][threadIdx.x] = 0;
}

// CHECK: illegal ({{.*}}): race violated
__constant__ int table[4];
__global__ void illegal() { table[0] = threadIdx.x; }
