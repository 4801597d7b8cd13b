// RUN: same-when-restricted %t %s | FileCheck %s
// RUN: FileCheck %s --check-prefix=NOTE < %t/findings
#include "Inputs/kernels.h"

static __global__ void sized(const int *in, int *out, int size) {
  int i = INDEX;
  if (i < size)
    out[i] = in[i] + 1;
}

static int counter = 0;
static int next_number() { return ++counter; }

// CHECK-LABEL: void checks_and_flags(
// CHECK: _fused>
// CHECK: // first
// CHECK-NEXT: twice(
// CHECK-NEXT: /* second */
// CHECK-NEXT: // and its tail
// CHECK-NEXT: add(
// CHECK: check(sheath::take_last_error());
// CHECK-NEXT: is_dirty = true;
static void checks_and_flags(int *a, int *b) {
  bool is_dirty = false;
  // first
  twice<<<4, 256>>>(a, b);
  check(cudaGetLastError());
  is_dirty = true;
  /* second */
  add<<<4, 256>>>(b, 3, a); // and its tail
  check(cudaGetLastError());
  if (is_dirty)
    show("checks and flags", a);
}

// CHECK-LABEL: void argument_made_between(
// CHECK: int amount =
// CHECK: _fused>
static void argument_made_between(int *a, int *b, int base) {
  twice<<<4, 256>>>(a, b);
  int amount = base * 3;
  add<<<4, 256>>>(b, amount, a);
  show("argument made between", a);
}

// CHECK-LABEL: void names_that_clash(
// CHECK: _fused>
static void names_that_clash(int *in, int *out, int amount) {
  add<<<4, 256>>>(in, amount, out);
  add<<<4, 256>>>(out, amount + 1, in);
  add<<<4, 256>>>(in, amount, out);
  show("names that clash", out);
}

// CHECK-LABEL: void interleaved(
// CHECK-COUNT-2: _fused>
static void interleaved(int *a, int *b, int *c, int *d) {
  twice<<<4, 256>>>(a, b);
  twice<<<8, 128>>>(c, d);
  add<<<4, 256>>>(b, 1, a);
  add<<<8, 128>>>(d, 2, c);
  show("interleaved", a);
  show("interleaved", c);
}

// CHECK-LABEL: void upload_between(
// CHECK: memcpy(
// CHECK: _fused>
static void upload_between(int *a, int *b, int *c, int *d) {
  static int values[room];
  values[5] = next_number();
  twice<<<4, 256>>>(a, b);
  cudaMemcpy(c, values, sizeof values, cudaMemcpyHostToDevice);
  add<<<4, 256>>>(c, 2, d);
  show("upload between", b);
  show("upload between", d);
}

// CHECK-LABEL: void size_from_outside(
// CHECK: _fused>
// CHECK: private_element
static void size_from_outside(int *a, int size) {
  int *between;
  cudaMalloc(&between, size * sizeof(int));
  sized<<<(size + 255) / 256, 256>>>(a, between, size);
  check(cudaGetLastError());
  sized<<<(size + 255) / 256, 256>>>(between, a, size);
  check(cudaGetLastError());
  show("size from outside", a);
}

// CHECK-LABEL: void argument_changed_between(
// CHECK-NOT: _fused
// NOTE-DAG: may change an argument
static void argument_changed_between(int *a, int *b, int amount) {
  add<<<4, 256>>>(a, amount, b);
  amount += 5;
  add<<<4, 256>>>(b, amount, a);
  show("argument changed between", a);
}

static void argument_changed_through_pointer(int *a, int *b, int amount) {
  int *alias = &amount;
  add<<<4, 256>>>(a, amount, b);
  *alias = 9;
  add<<<4, 256>>>(b, amount, a);
  show("argument changed through pointer", a);
}

static void argument_changed_in_call(int *a, int *b) {
  add<<<4, 256>>>(a, counter, b);
  next_number();
  add<<<4, 256>>>(b, counter, a);
  show("argument changed in call", a);
}

// NOTE-DAG: working out its arguments has effects of its own
static void arguments_with_effects(int *a, int *b) {
  add<<<4, 256>>>(a, next_number(), b);
  add<<<4, 256>>>(b, next_number(), a);
  show("arguments with effects", a);
}

static void name_hidden_between(int *a, int *b) {
  add<<<4, 256>>>(a, counter, b);
  int counter = 77;
  add<<<4, 256>>>(b, counter, a);
  show("name hidden between", a);
}

// NOTE-DAG: may leave the block
static void return_between(int *a, int *b, bool is_done) {
  twice<<<4, 256>>>(a, b);
  if (is_done)
    return;
  twice<<<4, 256>>>(b, a);
}

// NOTE-DAG: also uses
static void download_between(int *a, int *b) {
  static int values[room];
  twice<<<4, 256>>>(a, b);
  cudaMemcpy(values, b, sizeof values, cudaMemcpyDeviceToHost);
  add<<<4, 256>>>(b, 1, b);
  std::printf("download between %d\n", values[3]);
  show("download between", b);
}

static void dependent_launch_between(int *a, int *b, int *c) {
  twice<<<4, 256>>>(a, b);
  twice<<<8, 128>>>(b, c);
  add<<<4, 256>>>(c, 1, a);
  show("dependent launch between", a);
}

// NOTE-DAG: tests the status of a launch that may fail
static void each_failure_reported(int *a, int *b, int groups) {
  twice<<<groups, 256>>>(a, b);
  std::printf("status %d\n", cudaGetLastError());
  twice<<<groups, 256>>>(b, a);
  std::printf("status %d\n", cudaGetLastError());
}

// With enough groups, the index wraps round and two work-items share an element.
static void any_number_of_groups(int *a, int *b, int groups) {
  twice<<<groups, 256>>>(a, b);
  twice<<<groups, 256>>>(b, a);
  show("any number of groups", a);
}

// NOTE-DAG: there is a preprocessor line in or between them
static void branch_of_the_preprocessor(int *a, int *b) {
  twice<<<4, 256>>>(a, b);
#ifdef TRACE
  show("trace", b);
#endif
  twice<<<4, 256>>>(b, a);
  show("branch of the preprocessor", a);
}

// CHECK-LABEL: int main(
int main(int arguments, char **) {
  int *a = filled(1), *b = filled(2), *c = filled(3), *d = filled(4);
  checks_and_flags(a, b);
  argument_made_between(a, b, arguments);
  names_that_clash(a, b, arguments);
  interleaved(a, b, c, d);
  upload_between(a, b, c, d);
  size_from_outside(a, arguments + 700);
  argument_changed_between(a, b, arguments);
  argument_changed_through_pointer(a, b, arguments);
  argument_changed_in_call(a, b);
  arguments_with_effects(a, b);
  name_hidden_between(a, b);
  return_between(a, b, arguments == 1);
  download_between(a, b);
  dependent_launch_between(a, b, c);
  each_failure_reported(a, b, arguments - 1);
  any_number_of_groups(a, b, arguments + 2);
  branch_of_the_preprocessor(a, b);
}
