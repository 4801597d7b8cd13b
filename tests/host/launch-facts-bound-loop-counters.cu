// RUN: exits 1 sheath verify %s | FileCheck %s
#include <cstdlib>

#define KERNEL(name)                                                                                                   \
  __global__ void name(int *out, int first) { out[first + threadIdx.x] = 0; }
// CHECK-DAG: chunks ({{.*}}bounds proved
KERNEL(chunks)
// CHECK-DAG: one_too_many ({{.*}}bounds violated
KERNEL(one_too_many)
// CHECK-DAG: doubling ({{.*}}bounds proved
KERNEL(doubling)
// CHECK-DAG: second_counter ({{.*}}bounds proved
KERNEL(second_counter)
// CHECK-DAG: downwards ({{.*}}bounds proved
KERNEL(downwards)
// CHECK-DAG: tested_last ({{.*}}bounds proved
KERNEL(tested_last)
// The host may never pass a value that overruns.
// CHECK-DAG: ends_early ({{.*}}bounds unknown
KERNEL(ends_early)
// CHECK-DAG: computed ({{.*}}bounds unknown
KERNEL(computed)

bool is_done();
int position();

int main() {
  int *out;
  cudaMalloc(&out, 128 * sizeof(int));
  for (int first = 0; first < 128; first += 32)
    chunks<<<1, 32>>>(out, first);
  for (int first = 0; first <= 128; first += 32)
    one_too_many<<<1, 32>>>(out, first);
  for (unsigned stride = 1; stride < 128; stride *= 2)
    doubling<<<1, 64>>>(out, stride);
  for (int round = 0, first = 0; round < 4; ++round, first += 32)
    second_counter<<<1, 32>>>(out, first);
  for (int first = 96; first >= 0; --first)
    downwards<<<1, 32>>>(out, first);
  int at = 0;
  do
    tested_last<<<1, 32>>>(out, at);
  while (++at < 97);
  for (int first = 0; first < 1000 && !is_done(); ++first)
    ends_early<<<1, 32>>>(out, first);
  if (const int first = position(); first >= 0 && first < 1000)
    computed<<<1, 32>>>(out, first);
}
