// RUN: exits 1 sheath verify %s | FileCheck %s
#define ID (blockIdx.x * blockDim.x + threadIdx.x)

//@ requires *p < 100; ensures *p == \old(*p) + 1;
__device__ void step(int *p) { ++*p; }

// CHECK: changes_a_variable ({{.*}}, contract proved
//@ ensures out[\gtid] == 3;
__global__ void changes_a_variable(int *out) {
  int value = 1;
  step(&value);
  step(&value);
  out[ID] = value;
}

template <int Claimed>
struct cursor {
  int *data;
  int used;

  //@ requires used < 100; ensures used == \old(used) + Claimed && *data == value;
  __device__ void push(int value) { *data = value, ++used; }
};

// CHECK: pushes<1> ({{.*}}, contract proved
// CHECK: pushes<0> ({{.*}}, contract violated
//@ ensures out[\gtid] == 7;
template <int Claimed>
__global__ void pushes(int *out) {
  cursor<Claimed> own{out + ID, 0};
  own.push(7);
}
template __global__ void pushes<1>(int *);
template __global__ void pushes<0>(int *);

struct image {
  const int *pixels;
  int offset;

  //@ ensures \result == pixels[offset + i];
  __device__ int at(int i) const { return pixels[offset + i]; }
};

// CHECK: only_reads ({{.*}}): race proved, divergence proved, bounds proved, contract proved
//@ ensures out[\gtid] == in[\gtid + 2];
__global__ void only_reads(const int *in, int *out) { out[ID] = image{in, 2}.at(ID); }

struct pair {
  int parts[2];
};

// CHECK: changes_a_parameter<0> ({{.*}}, contract violated
// CHECK: changes_a_parameter<1> ({{.*}}, contract proved
//@ ensures out[\gtid] == given.parts[0] + Added;
template <int Added>
__global__ void changes_a_parameter(int *out, pair given) {
  out[ID] = ++given.parts[0];
}
template __global__ void changes_a_parameter<0>(int *, pair);
template __global__ void changes_a_parameter<1>(int *, pair);

__device__ int wait_for_one(int x) {
  while (x != 1) {
  }
  return x;
}

// CHECK: ghost_that_hangs ({{.*}}, contract unknown
//@ ensures out[\gtid] == 1;
__global__ void ghost_that_hangs(int *out, int n) {
  //@ ghost int one = wait_for_one(n);
  out[ID] = n;
}

// CHECK: calls_the_prelude ({{.*}}, contract proved
//@ ensures out[\gtid] == 1;
__global__ void calls_the_prelude(int *out) { __stcg(&out[ID], 1); }
