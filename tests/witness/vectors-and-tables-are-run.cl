// RUN: exits 1 sheath verify %s --grid 1 --block 4 | FileCheck %s

constant short places[4] = {9, 3, 700, 3};

kernel void table(global int *out) { out[places[get_local_id(0)]] = get_local_id(0); }
// CHECK: error: {{.*}}out[3]

kernel void bytes(global int *out) {
  const uchar4 parts = as_uchar4(0x05020501U);
  out[parts.wzyx[get_local_id(0)]] = get_local_id(0);
}
// CHECK: error: {{.*}}out[5]

kernel void maths(global int *out) { out[(int)(10 * fabs(sin(get_local_id(0) * 1.0F)) + 1.9F)] = get_local_id(0); }
// CHECK: error: {{.*}}out[10]
