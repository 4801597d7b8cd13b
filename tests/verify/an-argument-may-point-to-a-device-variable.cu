// RUN: exits 1 sheath verify %s | FileCheck %s

__device__ int table[128];

// CHECK: overlapping ({{.*}}): race violated, divergence proved, bounds proved
__global__ void overlapping(int *out) { out[threadIdx.x] = table[threadIdx.x + 1]; }

// CHECK: apart ({{.*}}): race proved, divergence proved, bounds proved
__global__ void apart(int *out) { out[threadIdx.x] = table[threadIdx.x]; }

template <class T>
__device__ T of_type[128];

// CHECK: with_a_template ({{.*}}): race violated
__global__ void with_a_template(int *out) { out[threadIdx.x] = of_type<int>[threadIdx.x + 1]; }

int main() {
  int *address;
  cudaGetSymbolAddress((void **)&address, table);
  overlapping<<<1, 64>>>(address);
  apart<<<1, 64>>>(address + 64);
  cudaGetSymbolAddress((void **)&address, of_type<int>);
  with_a_template<<<1, 64>>>(address);
}
