// Kernels that several tests launch.
#include "harness.h"

static __global__ void twice(const int *in, int *out) {
  int i = INDEX;
  if (i < count)
    out[i] = 2 * in[i] + 1;
}

static __global__ void add(const int *in, int amount, int *out) {
  int i = INDEX;
  if (i >= count)
    return;
  out[i] = in[i] + amount;
}
