// RUN: exits 1 sheath check %s | FileCheck %s --implicit-check-not='[numbers.'

kernel void powers(global const ushort *a, global const ushort *b, global long *out) {
  const size_t i = get_global_id(0);
  const int x = a[i] - b[i], square = ((x >> 1) * x) >> 16, cube = (square * x) >> 16;
  const ushort n = a[i];
  if (n >= 2)
    out[i] = (long)(cube * x) / ((long)n * (n - 1));
}

kernel void too_large(global const ushort *a, global const ushort *b, global int *out) {
  const size_t i = get_global_id(0);
  const int x = a[i] - b[i];
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} overflows a signed integer {{.*}}[numbers.overflow]
  out[i] = x * x;
}
