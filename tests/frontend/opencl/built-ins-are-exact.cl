// RUN: kernel-ir %s | FileCheck %s

// CHECK: store i32 -1,
// CHECK: store i32 1,
// CHECK: store i32 5,
// CHECK: store i32 255,
// CHECK: store i32 -128,
// CHECK: store i32 2147483647,
// CHECK: store i32 0,
// CHECK: store i32 -3,
// CHECK: store i32 -2,
// CHECK: store i32 7,
// CHECK: store i32 3,
// CHECK: store i32 258,
// CHECK: store i32 -1,
// CHECK: store i32 1,
// CHECK: store i32 2,
kernel void folded(global int *out) {
  out[0] = min(-1, 1);
  out[1] = min(-1U, 1U);
  out[2] = clamp((int2)(9, 0), 2, 5).x;
  out[3] = convert_uchar_sat(300);
  out[4] = convert_char_sat(-300);
  out[5] = convert_int_sat(0x80000000U);
  out[6] = convert_uint_sat(-5);
  out[7] = convert_int_rtn(-2.5F);
  out[8] = mad_hi(-2, 3, -1);
  out[9] = abs_diff(-3, 4);
  out[10] = rotate(0x80000001U, 1U);
  out[11] = upsample((uchar)1, (uchar)2);
  out[12] = isless((float2)(1), (float2)(2)).y;
  out[13] = isless(1.0F, 2.0F);
  out[14] = select((int2)(2), (int2)(3), (int2)(1)).x;
}
