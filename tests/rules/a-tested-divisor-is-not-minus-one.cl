// RUN: exits 1 sheath check %s | FileCheck %s --implicit-check-not='[numbers.'

kernel void tested(global const ushort *counts, global int *sums) {
  const size_t i = get_global_id(0);
  const ushort n = counts[i];
  if (n >= 2)
    sums[i] /= n - 1;
}

kernel void untested(global const ushort *counts, global int *sums) {
  const size_t i = get_global_id(0);
  const ushort n = counts[i];
  if (n != 1)
    // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} overflows a signed integer {{.*}}[numbers.overflow]
    sums[i] /= n - 1;
}
