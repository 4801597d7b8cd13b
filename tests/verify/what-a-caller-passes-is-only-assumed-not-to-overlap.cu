// RUN: sheath verify %s | FileCheck %s

// CHECK: halves ({{.*}}): race proved
// CHECK-NEXT: assumes in, out do not overlap
__global__ void halves(int *out, int *, const int *in, const int *) { out[threadIdx.x] = in[threadIdx.x + 1]; }

void run(int *out, const int *in) { halves<<<1, 64>>>(out, out + 64, in, in + 64); }
