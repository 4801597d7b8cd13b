// RUN: same-when-restricted %t %s | FileCheck %s
// RUN: FileCheck %s --check-prefix=NOTE < %t/findings
#include "Inputs/kernels.h"

// CHECK: void sign_of({{.*}}sheath::elements<const int> in, sheath::elements<int> out)
static __global__ void sign_of(const int *in, int *__restrict__ out) {
  int i = INDEX;
  if (i < count && in[i] % 2 == 0)
    out[i] = 1;
  else if (i < count)
    out[i] = -1;
}

// CHECK: int larger(sheath::elements<const int> values, int i)
static __device__ int larger(const int values[room], int i) { return max(values[i], 0); }

static __global__ void clip(const int *in, int *out) {
  int i = INDEX;
  if (i < count)
    out[i] += larger(in, i);
}

static __global__ void some(const int *in, int *out) {
  int i = INDEX;
  if (i < count && in[i] % 2 == 0)
    out[i] = in[i];
}

static __global__ void all(const int *in, int *out) { out[INDEX] = in[INDEX]; }

static __global__ void pairs(const int *in, int *out) {
  out[2 * INDEX] = in[INDEX];
  out[2 * INDEX + 1] = -in[INDEX] / 2;
}

static __global__ void sums(const int *in, int *out) { out[INDEX] = in[2 * INDEX] + in[2 * INDEX + 1]; }

static __global__ void by_address(const int *in, int *out) {
  const int *own = in + INDEX;
  if (INDEX < count)
    out[INDEX] = *own;
}

static __device__ int element(const int *values, int i) {
#ifdef __CUDA_ARCH__
  return *(values + i);
#else
  return values[i];
#endif
}

static __global__ void by_side(const int *in, int *out) {
  if (INDEX < count)
    out[INDEX] = element(in, INDEX);
}

static __global__ void publish(int *buffer, int **table) { *table = buffer; }

static __global__ void through_table(int **table, int *out) { out[INDEX] = (*table)[INDEX]; }

// CHECK-NOT: USMBuffer<int> first;
static int *first;

// CHECK-LABEL: void chain(
// CHECK-NOT: allocate_device
// CHECK-COUNT-2: sheath::private_element<int>
// CHECK-NOT: release
// NOTE-DAG: 'first' becomes a private variable
// NOTE-DAG: 'second' becomes a private variable
// NOTE-DAG: 'first' is no longer allocated
// NOTE-DAG: 'second' is no longer allocated
static void chain(int *a, int *b) {
  int *second;
  check(cudaMalloc(&first, room * sizeof(int)));
  cudaMalloc(&second, room * sizeof(int));
  twice<<<4, 256>>>(a, first);
  sign_of<<<4, 256>>>(first, second);
  add<<<4, 256>>>(second, 4, second);
  clip<<<4, 256>>>(second, b);
  check(cudaFree(first));
  cudaFree(second);
  show("chain", b);
}

// NOTE-DAG: 'hoisted' becomes a private variable
// NOTE-DAG: 'hoisted' is no longer allocated
static void allocated_in_each_step(int *a) {
  int *hoisted;
  cudaMalloc(&hoisted, room * sizeof(int));
  twice<<<4, 256>>>(a, hoisted);
  add<<<4, 256>>>(hoisted, 4, a);
  cudaFree(hoisted);
  show("allocated in each step", a);
}

// CHECK-LABEL: void scratch_of_two_runs(
// CHECK-COUNT-2: sheath::private_element<int>
static void scratch_of_two_runs(int *a) {
  int *scratch;
  cudaMalloc(&scratch, room * sizeof(int));
  twice<<<4, 256>>>(a, scratch);
  twice<<<4, 256>>>(scratch, a);
  twice<<<8, 128>>>(a, scratch);
  add<<<8, 128>>>(scratch, 1, a);
  show("scratch of two runs", a);
}

// CHECK-LABEL: void read_by_the_host(
// CHECK-NOT: private_element
// NOTE-DAG: 'shown' stays in memory: it may be read on line
static void read_by_the_host(int *a) {
  int *shown;
  cudaMalloc(&shown, room * sizeof(int));
  fill(shown, 1);
  twice<<<4, 256>>>(a, shown);
  twice<<<4, 256>>>(shown, a);
  show("read by the host", shown);
}

// NOTE-DAG: 'managed' stays in memory
static void read_in_place(int *a) {
  int *managed;
  cudaMallocManaged(&managed, room * sizeof(int));
  twice<<<4, 256>>>(a, managed);
  twice<<<4, 256>>>(managed, a);
  cudaDeviceSynchronize();
  std::printf("read in place %d\n", managed[9]);
}

// NOTE-DAG: 'state' stays in memory: a work-item may read from it what it has not written
static void read_in_the_next_step(int *a) {
  int *state;
  cudaMalloc(&state, room * sizeof(int));
  fill(state, 2);
  for (int step = 0; step < 3; ++step) {
    clip<<<4, 256>>>(state, a);
    twice<<<4, 256>>>(a, state);
    add<<<4, 256>>>(state, 1, a);
  }
  show("read in the next step", a);
}

// NOTE-DAG: 'delayed' stays in memory: it may be read on line
static void read_by_an_earlier_launch_of_the_next_step(int *a, int *b) {
  int *delayed;
  cudaMalloc(&delayed, room * sizeof(int));
  fill(delayed, 2);
  for (int step = 0; step < 3; ++step) {
    clip<<<8, 128>>>(delayed, b);
    twice<<<4, 256>>>(a, delayed);
    add<<<4, 256>>>(delayed, 1, a);
  }
  show("read by an earlier launch", b);
}

// NOTE-DAG: 'partial' stays in memory: a work-item may read from it what it has not written
static void partly_written(int *a, int *b) {
  int *partial;
  cudaMalloc(&partial, room * sizeof(int));
  fill(partial, 5);
  fill(a, 6);
  some<<<4, 256>>>(a, partial);
  twice<<<4, 256>>>(partial, b);
  show("partly written", b);
}

// NOTE-DAG: 'tail' stays in memory: a work-item may read from it what it has not written
static void tail_not_written(int *a, int *b) {
  int *tail;
  cudaMalloc(&tail, room * sizeof(int));
  fill(tail, 5);
  twice<<<4, 256>>>(a, tail);
  all<<<4, 256>>>(tail, b);
  show("tail not written", b);
}

// NOTE-DAG: 'wide' stays in memory: it is not proved that each work-item keeps to one element
static void two_elements(int *a, int *b) {
  int *wide;
  cudaMalloc(&wide, room * sizeof(int));
  pairs<<<2, 256>>>(a, wide);
  sums<<<2, 256>>>(wide, b);
  show("two elements", b);
}

// NOTE-DAG: 'pointed' stays in memory: its address is used
static void address_taken(int *a, int *b) {
  int *pointed;
  cudaMalloc(&pointed, room * sizeof(int));
  twice<<<4, 256>>>(a, pointed);
  by_address<<<4, 256>>>(pointed, b);
  show("address taken", b);
}

// NOTE-DAG: 'sided' stays in memory: 'element' may use it in code that is not compiled for the host
static void other_code_on_the_device(int *a, int *b) {
  int *sided;
  cudaMalloc(&sided, room * sizeof(int));
  twice<<<4, 256>>>(a, sided);
  by_side<<<4, 256>>>(sided, b);
  show("other code on the device", b);
}

// NOTE-DAG: 'published' stays in memory
static void address_stored_by_a_kernel(int *a, int *b) {
  int *published, **table;
  cudaMalloc(&published, room * sizeof(int));
  cudaMalloc(&table, sizeof(int *));
  publish<<<1, 1>>>(published, table);
  all<<<4, 256>>>(a, published);
  twice<<<4, 256>>>(published, a);
  through_table<<<8, 128>>>(table, b);
  show("address stored by a kernel", b);
}

// A private variable would hide the overrun from the verifier. It is never run.
// NOTE-DAG: 'too_short' stays in memory: it is not proved that each work-item keeps to one element of its own, within
static void overrun(int *a) {
  int *too_short;
  cudaMalloc(&too_short, 999 * sizeof(int));
  twice<<<4, 256>>>(a, too_short);
  twice<<<4, 256>>>(too_short, a);
  show("overrun", a);
}

// CHECK-LABEL: int main(
int main(int arguments, char **) {
  int *a = filled(1), *b = filled(2);
  chain(a, b);
  for (int step = 0; step < 2; ++step)
    allocated_in_each_step(a);
  scratch_of_two_runs(a);
  read_by_the_host(a);
  read_in_place(a);
  read_in_the_next_step(a);
  read_by_an_earlier_launch_of_the_next_step(a, b);
  partly_written(a, b);
  tail_not_written(a, b);
  two_elements(a, b);
  address_taken(a, b);
  other_code_on_the_device(a, b);
  address_stored_by_a_kernel(a, b);
  if (arguments > 1)
    overrun(a);
}
