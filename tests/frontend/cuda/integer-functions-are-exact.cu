// RUN: kernel-ir %s | FileCheck %s

// CHECK: store i32 -3,
// CHECK: store i32 3,
// CHECK: store i32 6,
// CHECK: store i32 -2,
// CHECK: store i32 -1,
// CHECK: store i32 4,
// CHECK: store i32 0,
// CHECK: store i32 32,
// CHECK: store i32 2147483647,
// CHECK: store i32 -3,
// CHECK: store i32 2,
// CHECK: store i32 17,
__global__ void folded(int *out) {
  out[0] = min(-3, 3);
  out[1] = min(-3U, 3U);
  out[2] = __umul24(0x1000002, 3);
  out[3] = __mul24(0xffffff, 2);
  out[4] = __mulhi(-2, 3);
  out[5] = __ffs(8);
  out[6] = __ffs(0);
  out[7] = __clz(0);
  out[8] = __hadd(2147483647, 2147483647);
  out[9] = __float2int_rd(-2.5F);
  out[10] = __float2int_rn(2.5F);
  out[11] = __sad(-3, 4, 10);
}
