// RUN: exits 1 sheath verify %s | FileCheck %s

// CHECK: search ({{.*}}): race proved, divergence proved, bounds proved
__global__ void search(int *out, const float *keys, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float sorted[256];
  int low = 0, high = 256;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] < keys[i])
      low = middle + 1;
    else
      high = middle;
  }
  out[i] = low;
}

// CHECK: compact ({{.*}}): race proved, divergence proved, bounds proved
__global__ void compact(int *out, const int *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int count = 0;
  for (int j = 0; j < 100; ++j)
    if (in[j] > i)
      out[100 * i + count++] = j;
}

// CHECK: overfull ({{.*}}): race violated, divergence proved, bounds proved
__global__ void overfull(int *out, const int *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int count = 0;
  for (int j = 0; j < 5; ++j)
    if (in[j] > 0)
      out[4 * i + count++] = i;
}
