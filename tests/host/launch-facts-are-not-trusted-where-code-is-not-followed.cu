// The race needs two groups. Where the model cannot tell how many there are, it is neither proved away nor asserted.
// RUN: exits 3 sheath verify %s | FileCheck %s
// RUN: exits 1 sheath verify %s --kernel stored --grid 2 --block 32
#include <functional>
#include <thread>

#define KERNEL(name)                                                                                                   \
  __global__ void name(int *out) { out[threadIdx.x] = blockIdx.x; }
// CHECK-DAG: alone ({{.*}}): race proved
KERNEL(alone)
// CHECK-DAG: recursive ({{.*}}): race unknown
KERNEL(recursive)
// CHECK-DAG: stored ({{.*}}): race unknown
KERNEL(stored)
// CHECK-DAG: changed ({{.*}}): race unknown
KERNEL(changed)
// CHECK-DAG: repeated ({{.*}}): race unknown
KERNEL(repeated)
// CHECK-DAG: never ({{.*}}): race unknown
KERNEL(never)

static int groups = 1;

static void descend(int *out, int depth) {
  recursive<<<depth, 32>>>(out);
  if (depth < 3)
    descend(out, depth + 1);
}

static void launch_stored(int *out, int count) { stored<<<count, 32>>>(out); }

static void jump_back(int *out) {
  int count = 1;
again:
  repeated<<<count, 32>>>(out);
  if (++count < 3)
    goto again;
}

int main() {
  int *out;
  cudaMalloc(&out, 128);
  alone<<<1, 32>>>(out);
  descend(out, 1);
  launch_stored(out, 1);
  std::function<void(int *, int)> later = launch_stored;
  later(out, 2);
  std::thread([] { groups = 2; }).join();
  changed<<<groups, 32>>>(out);
  jump_back(out);
  if (const int count = 1; count != 1)
    never<<<count, 32>>>(out);
}
