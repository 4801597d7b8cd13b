// RUN: exits 3 sheath verify %s --grid 1 --block 32 | FileCheck %s

__device__ int table[4];

__device__ void set_if(bool wanted, int &index) {
  if (wanted)
    index = 1;
}

// CHECK: scalar ({{.*}}): race proved, divergence proved, bounds unknown
__global__ void scalar(int *out, int n) {
  int index;
  set_if(n > 0, index);
  out[threadIdx.x] = table[index];
}

// CHECK: element ({{.*}}): race proved, divergence proved, bounds unknown
__global__ void element(int *out, int n) {
  int indices[2];
  if (n > 0)
    indices[1] = 1;
  out[threadIdx.x] = table[indices[1]];
}

// CHECK: long_array ({{.*}}): race proved, divergence proved, bounds unknown
__global__ void long_array(int *out, int n) {
  int indices[200];
  if (n > 0)
    indices[150] = 1;
  out[threadIdx.x] = table[indices[150]];
}

// CHECK: passed_on ({{.*}}): race proved, divergence proved, bounds unknown
__global__ void passed_on(int *out, int n) {
  int indices[2];
  set_if(n > 0, *indices);
  out[threadIdx.x] = table[indices[0]];
}

// CHECK: captured ({{.*}}): race proved, divergence proved, bounds unknown
__global__ void captured(int *out, int n) {
  int index;
  [&] { set_if(n > 0, index); }();
  out[threadIdx.x] = table[index];
}

// CHECK: of_an_earlier_round ({{.*}}): race proved, divergence proved, bounds unknown
__global__ void of_an_earlier_round(int *out) {
  for (int round = 0; round < 2; ++round) {
    int index;
    set_if(round == 0, index);
    out[threadIdx.x] = table[index];
  }
}

// CHECK: used_where_set ({{.*}}): race proved, divergence proved, bounds proved
__global__ void used_where_set(int *out, int n) {
  int index;
  set_if(n > 0, index);
  if (n > 0)
    out[threadIdx.x] = table[index];
}
