// RUN: exits 1 sheath verify %s | FileCheck %s

#define KERNEL(name)                                                                                                   \
  __global__ void name(int *out, const int *bias) {                                                                    \
    if (bias == nullptr)                                                                                               \
      out[0] = threadIdx.x;                                                                                            \
  }
// CHECK: set ({{.*}}): race proved, divergence proved, bounds proved
// CHECK-NOT: assumes
KERNEL(set)
// CHECK: optional ({{.*}}): race unknown
KERNEL(optional)
// CHECK: with_offset ({{.*}}): race unknown
KERNEL(with_offset)
// CHECK: in_place ({{.*}}): race violated
KERNEL(in_place)

// CHECK: tested ({{.*}}): race proved, divergence proved, bounds proved
// CHECK-NOT: assumes
__global__ void tested(int *out, const int *bias) { out[threadIdx.x] = bias != nullptr ? bias[threadIdx.x] : 0; }

// CHECK: untested ({{.*}}): race proved, divergence proved, bounds proved
// CHECK-NEXT: assumes bias is not null where it is used
__global__ void untested(int *out, const int *bias) { out[threadIdx.x] = bias[threadIdx.x]; }

int main(int count, char **) {
  int *out, *bias;
  cudaMalloc(&out, 1024);
  cudaMalloc(&bias, 1024);
  set<<<1, 64>>>(out, bias);
  optional<<<1, 64>>>(out, count > 1 ? bias : nullptr);
  with_offset<<<1, 64>>>(out, count > 1 ? bias + 4 : nullptr);
  in_place<<<1, 64>>>(out, count > 1 ? out : nullptr);
  tested<<<1, 64>>>(out, count > 1 ? bias : nullptr);
  untested<<<1, 64>>>(out, count > 1 ? bias : nullptr);
}
