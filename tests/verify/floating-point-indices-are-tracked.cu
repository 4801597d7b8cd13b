// RUN: exits 1 sheath verify %s --grid 1 --block 8 | FileCheck %s

__constant__ int table[256];

// CHECK: clamped ({{.*}}): race proved, divergence proved, bounds proved
__global__ void clamped(int *out, const float *in) {
  out[threadIdx.x] = table[(int)(fminf(fmaxf(in[threadIdx.x], 0.0f), 1.0f) * 255.0f)];
}

// CHECK: tested ({{.*}}): race proved, divergence proved, bounds proved
__global__ void tested(int *out, const float *in) {
  if (float x = in[threadIdx.x]; x >= 0 && x < 1)
    out[threadIdx.x] = table[(int)(x * 256)];
}

// CHECK: inclusive ({{.*}}): race proved, divergence proved, bounds violated
__global__ void inclusive(int *out, const float *in) {
  if (float x = in[threadIdx.x]; x >= 0 && x <= 256)
    out[threadIdx.x] = table[(int)floorf(x)];
}

// A NaN passes both tests.
// CHECK: not_a_number ({{.*}}): race proved, divergence proved, bounds {{unknown|violated}}
__global__ void not_a_number(int *out, const float *in) {
  if (float x = in[threadIdx.x]; !(x < 0) && !(x > 255))
    out[threadIdx.x] = table[(int)x];
}
