// RUN: exits 1 sheath verify %s | FileCheck %s

// CHECK: append ({{.*}}): race proved, divergence proved, bounds proved
__global__ void append(const float *power, float *found, unsigned *count, unsigned room) {
  const float own = power[blockIdx.x * blockDim.x + threadIdx.x];
  if (own > 1)
    if (const unsigned place = atomicAdd(count, 1); place < room)
      found[place] = own;
}

// CHECK: into_cells ({{.*}}): race proved, divergence proved, bounds proved
__global__ void into_cells(const unsigned char *cell_of, int *counts, int *points) {
  const int point = blockIdx.x * blockDim.x + threadIdx.x, cell = cell_of[point];
  if (const int place = atomicAdd(&counts[cell], 1); place >= 0 && place < 8)
    points[cell * 8 + place] = point;
}

// CHECK: pairs ({{.*}}): race proved
__global__ void pairs(int *count, int *found) {
  if (const int place = atomicAdd(count, 2); place >= 0 && place < 100)
    found[place] = found[place + 1] = threadIdx.x;
}

// CHECK: takes_too_few ({{.*}}): race {{violated|unknown}}
__global__ void takes_too_few(int *count, int *found) {
  if (const int place = atomicAdd(count, 1); place >= 0 && place < 100)
    found[place] = found[place + 1] = threadIdx.x;
}

// CHECK: two_counters ({{.*}}): race violated
__global__ void two_counters(unsigned *counts, int *found) {
  if (const unsigned place = atomicAdd(&counts[threadIdx.x % 2], 1); place < 100)
    found[place] = threadIdx.x;
}

// CHECK: gives_back ({{.*}}): race {{violated|unknown}}
__global__ void gives_back(unsigned *count, int *found) {
  if (const unsigned place = atomicAdd(count, 1); place < 100)
    found[place] = threadIdx.x;
  atomicSub(count, 1);
}

// CHECK: ring ({{.*}}): race {{violated|unknown}}
__global__ void ring(unsigned *count, int *found) { found[atomicInc(count, 7) % 8] = threadIdx.x; }

// CHECK: wraps_round ({{.*}}): race unknown
__global__ void wraps_round(unsigned *count, int *found, long rounds) {
  for (long round = 0; round < rounds; ++round)
    if (const unsigned place = atomicAdd(count, 1); place < 100)
      found[place] = threadIdx.x;
}
