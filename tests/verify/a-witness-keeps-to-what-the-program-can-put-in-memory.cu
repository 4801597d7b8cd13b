// RUN: exits 1 sheath verify %s | FileCheck %s
#include <cstdio>
#include <vector>

// CHECK: warning: possibly out of bounds: {{.*}}, if the program can leave the values below in 'index'
// CHECK: note: this happened in a run with

#define GATHER(name)                                                                                                   \
  __global__ void name(int *out, const int *in, const int *index) { out[threadIdx.x] = in[index[threadIdx.x]]; }
// CHECK: by_host ({{.*}}): race proved, divergence proved, bounds unknown
GATHER(by_host)
// CHECK: by_kernel ({{.*}}): race proved, divergence proved, bounds unknown
GATHER(by_kernel)
// CHECK: unwritten ({{.*}}): race proved, divergence proved, bounds violated
GATHER(unwritten)
// CHECK: from_file ({{.*}}): race proved, divergence proved, bounds violated
GATHER(from_file)
// CHECK: checked ({{.*}}): race proved, divergence proved, bounds unknown
GATHER(checked)
// CHECK: cleared ({{.*}}): race proved, divergence proved, bounds unknown
GATHER(cleared)

#define SCATTER(name)                                                                                                  \
  __global__ void name(int *out, const int *index) { out[index[threadIdx.x] & 63] = threadIdx.x; }
// CHECK: permuted ({{.*}}): race unknown
SCATTER(permuted)
// CHECK: all_to_zero ({{.*}}): race violated
SCATTER(all_to_zero)

// CHECK: crowded ({{.*}}): race violated
__global__ void crowded(int *bins, const int *in) { ++bins[in[threadIdx.x] & 15]; }

// CHECK: also_past_the_end ({{.*}}): race proved, divergence proved, bounds violated
__global__ void also_past_the_end(int *out, const int *in, const int *index) {
  const int gathered = in[index[threadIdx.x]];
  out[threadIdx.x] = gathered + in[threadIdx.x + 1];
}

__constant__ int shift;
// CHECK: by_symbol ({{.*}}): race proved, divergence proved, bounds unknown
__global__ void by_symbol(int *out, const int *in) { out[threadIdx.x] = in[threadIdx.x + shift]; }

__global__ void reverse(int *index) { index[threadIdx.x] = 63 - threadIdx.x; }

static int *buffer(const int *contents = nullptr) {
  int *made;
  cudaMalloc(&made, 256);
  if (contents != nullptr)
    cudaMemcpy(made, contents, 256, cudaMemcpyHostToDevice);
  return made;
}

int main() {
  std::vector<int> order(64), input(64);
  for (int i = 0; i < 64; ++i)
    order[i] = 63 - i;
  fread(input.data(), 4, 64, stdin);
  int *out = buffer(), *in = buffer(), *index = buffer(order.data()), *later = buffer(), *zeros = buffer();
  by_host<<<1, 64>>>(out, in, index);
  unwritten<<<1, 64>>>(out, in, later);
  reverse<<<1, 64>>>(later);
  by_kernel<<<1, 64>>>(out, in, later);
  from_file<<<1, 64>>>(out, in, buffer(input.data()));
  for (int i = 0; i < 64; ++i)
    if (input[i] < 0 || input[i] > 63)
      return 1;
  checked<<<1, 64>>>(out, in, buffer(input.data()));
  cudaMemset(zeros, 0, 256);
  cleared<<<1, 64>>>(out, in, zeros);
  permuted<<<1, 64>>>(out, index);
  all_to_zero<<<1, 64>>>(out, zeros);
  crowded<<<1, 64>>>(out, index);
  also_past_the_end<<<1, 64>>>(out, in, index);
  const int none = 0;
  cudaMemcpyToSymbol(shift, &none, sizeof none);
  by_symbol<<<1, 64>>>(out, in);
}
