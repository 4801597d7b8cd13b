// RUN: sheath verify %s --grid 1 --block 64 --explain | FileCheck %s

// CHECK:      phase 0:
// CHECK-NEXT:   read   in[threadIdx.x]
// CHECK-NEXT:   write  s[threadIdx.x]
// CHECK-NEXT: phase 1:
// CHECK-NEXT:   read   s[63 - threadIdx.x] where threadIdx.x < n
// CHECK-NEXT:   write  out[threadIdx.x] where threadIdx.x < n
__global__ void reverse(int *out, const int *in, int n) {
  __shared__ int s[64];
  s[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < n)
    out[threadIdx.x] = s[63 - threadIdx.x];
}
