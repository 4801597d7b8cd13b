// RUN: same-when-restricted %t %s | FileCheck %s
// RUN: FileCheck %s --check-prefix=NOTE < %t/findings
#include "Inputs/kernels.h"

static __global__ void next(const int *in, int *out) {
  int i = INDEX;
  if (i < count)
    out[i] = in[i + 1];
}

static __global__ void reverse(const int *in, int *out) {
  int i = INDEX;
  if (i < count)
    out[count - 1 - i] = in[i];
}

static __global__ void total(const int *in, int *sum) { atomicAdd(sum, in[INDEX]); }

static __global__ void subtract(const int *sum, int *values) { values[INDEX] -= *sum; }

static __global__ void gather(const int *in, const int *places, int *out) { out[INDEX] = in[places[INDEX]]; }

static __global__ void low_bytes(const int *in, int *out) { out[INDEX] = reinterpret_cast<const char *>(in)[INDEX]; }

static __global__ void stride(const int *in, int *out) {
  for (int i = INDEX; i < count; i += gridDim.x * blockDim.x)
    out[i] = in[i] * 3;
}

static __global__ void chunks(const int *in, int *out) {
  for (int i = 4 * INDEX; i < 4 * INDEX + 4; ++i)
    out[i] = in[i] + 5;
}

// CHECK-LABEL: void own_elements(
// CHECK: _fused>
// CHECK: twice(
// CHECK-NEXT: add(
// CHECK-NEXT: twice(
// NOTE-DAG: 3 launches become one
static void own_elements(int *a, int *b) {
  twice<<<4, 256>>>(a, b);
  add<<<4, 256>>>(b, 7, b);
  twice<<<4, 256>>>(b, a);
  show("own elements", a);
}

// CHECK-LABEL: void equal_strides(
// CHECK: _fused>
static void equal_strides(int *a, int *b) {
  stride<<<2, 128>>>(a, b);
  stride<<<2, 128>>>(b, a);
  show("equal strides", a);
}

// CHECK-LABEL: void separate_halves(
// CHECK: _fused>
static void separate_halves(int *a, int *b) {
  next<<<2, 128>>>(a, b);
  next<<<2, 128>>>(b + 256, a + 512);
  show("separate halves", a);
}

// CHECK-LABEL: void neighbour_read(
// CHECK-NOT: _fused
// NOTE-DAG: not fused with that of line {{[0-9]+}}: bytes of {{.*}} may be touched by a different work-item
static void neighbour_read(int *a, int *b, int *c) {
  twice<<<4, 256>>>(a, b);
  next<<<4, 256>>>(b, c);
  show("neighbour read", c);
}

static void neighbour_overwritten(int *a, int *b, int *c) {
  next<<<4, 256>>>(a, b);
  twice<<<4, 256>>>(c, a);
  show("neighbour overwritten", b);
  show("neighbour overwritten", a);
}

static void written_twice(int *a, int *b, int *c) {
  twice<<<4, 256>>>(a, c);
  reverse<<<4, 256>>>(b, c);
  show("written twice", c);
}

static void shifted_alias(int *a, int *b, int *c) {
  int *alias = b + 1;
  twice<<<4, 256>>>(a, b);
  twice<<<4, 256>>>(alias, c);
  show("shifted alias", c);
}

static void reduction(int *a, int *b) {
  total<<<4, 256>>>(a, b);
  subtract<<<4, 256>>>(b, a);
  show("reduction", a);
}

static void indirect_read(int *a, int *b, int *c) {
  fill(a, 3);
  twice<<<4, 256>>>(a, b);
  gather<<<4, 256>>>(b, a, c);
  show("indirect read", c);
}

static void narrower_read(int *a, int *b, int *c) {
  twice<<<4, 256>>>(a, b);
  low_bytes<<<4, 256>>>(b, c);
  show("narrower read", c);
}

static void other_partition(int *a, int *b, int *c) {
  stride<<<2, 128>>>(a, b);
  chunks<<<2, 128>>>(b, c);
  show("other partition", c);
}

// NOTE-DAG: their geometries differ
static void other_geometry(int *a, int *b) {
  twice<<<4, 256>>>(a, b);
  twice<<<2, 256>>>(b, a);
  show("other geometry", a);
}

// Safe for its first caller only.
static void two_callers(int *in, int *between, int *out) {
  next<<<4, 256>>>(in, between);
  twice<<<4, 256>>>(between, out);
  show("two callers", out);
}

static void shift_of_the_loop(int *a, int *b, int *c) {
  for (int shift = 0; shift < 2; ++shift) {
    twice<<<4, 256>>>(a, b);
    twice<<<4, 256>>>(b + shift, c);
    show("shift of the loop", c);
    fill(a, shift);
  }
}

// NOTE-DAG: one of their pointers may point into any buffer
static void either_buffer(int *a, int *b, int *c, bool is_same) {
  next<<<4, 256>>>(a, b);
  twice<<<4, 256>>>(b, is_same ? a : c);
  show("either buffer", a);
}

// CHECK-LABEL: int main(
int main(int arguments, char **) {
  int *a = filled(1), *b = filled(2), *c = filled(3);
  own_elements(a, b);
  equal_strides(a, b);
  separate_halves(a, b);
  neighbour_read(a, b, c);
  neighbour_overwritten(a, b, c);
  written_twice(a, b, c);
  shifted_alias(a, b, c);
  reduction(a, b);
  indirect_read(a, b, c);
  narrower_read(a, b, c);
  other_partition(a, b, c);
  other_geometry(a, b);
  two_callers(a, b, c);
  two_callers(c, b, c);
  shift_of_the_loop(a, b, c);
  either_buffer(a, b, c, arguments == 1);
}
