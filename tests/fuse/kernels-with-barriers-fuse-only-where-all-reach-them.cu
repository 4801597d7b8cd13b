// RUN: same-when-restricted %t %s | FileCheck %s
// RUN: FileCheck %s --check-prefix=NOTE < %t/findings
#include "Inputs/kernels.h"

static __global__ void mirror(const int *in, int *out) {
  __shared__ int tile[256];
  tile[threadIdx.x] = in[INDEX];
  __syncthreads();
  out[INDEX] = tile[255 - threadIdx.x];
}

static __global__ void large_tile(const int *in, int *out) {
  __shared__ int tile[6000];
  tile[threadIdx.x] = in[INDEX];
  __syncthreads();
  out[INDEX] = tile[threadIdx.x ^ 1];
}

static __global__ void swap_lanes(const int *in, int *out) { out[INDEX] = __shfl_xor_sync(~0U, in[INDEX], 1); }

static __global__ void leaves_before_barrier(const int *in, int *out) {
  __shared__ int tile[256];
  if (INDEX >= count)
    return;
  tile[threadIdx.x] = in[INDEX];
  __syncthreads();
  out[INDEX] = tile[threadIdx.x ^ 1];
}

static __global__ void leaves_before_shuffle(const int *in, int *out) {
  if (INDEX >= count)
    return;
  out[INDEX] = __shfl_xor_sync(~0U, in[INDEX], 1);
}

static __global__ void speaks(const int *in, int mark) {
  if (INDEX == 0)
    printf("%d %d\n", mark, in[0]);
}

// CHECK-LABEL: void tiles(
// CHECK: local_accessor<{{.*}}> [[ONE:[a-z_]+]](1, handler);
// CHECK-NEXT: local_accessor<{{.*}}> [[ONE]]_2(1, handler);
// CHECK-NEXT: _fused>
// CHECK: twice(
// CHECK-NEXT: mirror(item, [[ONE]][0]
// CHECK-NEXT: mirror(item, [[ONE]]_2[0]
static void tiles(int *a, int *b, int *c) {
  twice<<<4, 256>>>(a, b);
  mirror<<<4, 256>>>(b, c);
  mirror<<<4, 256>>>(c, a);
  show("tiles", a);
  show("tiles", c);
}

// CHECK-LABEL: void shuffles(
// CHECK: _fused>
// CHECK: reqd_sub_group_size(32)
// CHECK: add(
// CHECK-NEXT: swap_lanes(
// CHECK-NEXT: twice(
static void shuffles(int *a, int *b) {
  add<<<4, 256>>>(a, 1, b);
  swap_lanes<<<4, 256>>>(b, a);
  twice<<<4, 256>>>(a, b);
  show("shuffles", b);
}

// CHECK-LABEL: void too_much_local_memory(
// CHECK-NOT: _fused
// NOTE-DAG: together they may need more local memory than a device has
static void too_much_local_memory(int *a, int *b) {
  large_tile<<<4, 256>>>(a, b);
  large_tile<<<4, 256>>>(b, a);
  show("too much local memory", a);
}

// NOTE-DAG: may skip a barrier or a shuffle that others reach
static void early_returns(int *a, int *b) {
  leaves_before_barrier<<<4, 256>>>(a, b);
  mirror<<<4, 256>>>(b, a);
  show("early return before a barrier", a);
  leaves_before_shuffle<<<4, 256>>>(a, b);
  swap_lanes<<<4, 256>>>(b, a);
  show("early return before a shuffle", a);
}

// NOTE-DAG: has output
static void output(int *a) {
  speaks<<<4, 256>>>(a, 1);
  speaks<<<4, 256>>>(a, 2);
  cudaDeviceSynchronize();
}

// NOTE-DAG: they may go to different queues
static void two_streams(int *a, int *b, int *c) {
  cudaStream_t one, other;
  cudaStreamCreate(&one);
  cudaStreamCreate(&other);
  twice<<<4, 256, 0, one>>>(a, b);
  twice<<<4, 256, 0, other>>>(a, c);
  cudaDeviceSynchronize();
  show("two streams", b);
  show("two streams", c);
}

// CHECK-LABEL: int main(
int main() {
  int *a = filled(1), *b = filled(2), *c = filled(3);
  tiles(a, b, c);
  shuffles(a, b);
  too_much_local_memory(a, b);
  early_returns(a, b);
  output(a);
  two_streams(a, b, c);
}
