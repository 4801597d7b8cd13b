// RUN: %optimise %s | FileCheck %s --check-prefix=OUT
// RUN: grep -v '^ *//' %t/result | FileCheck %s
// RUN: sheath restrict %t/out/*.cpp -o %t/again && cat %t/again/*.cpp | diff - %t/result
#include <cstdio>

__global__ void shift(int *to, const int *from, int amount) { to[threadIdx.x] = from[(threadIdx.x + 1) % 2] + amount; }

static int *a, *b;

// CHECK-LABEL: void long_run(
// CHECK-NEXT: sheath::recording<class {{.*}}> [[NAME:[a-z_0-9]+]](sheath::default_queue());
// CHECK: for (
// CHECK: [[NAME]].send();
// CHECK-NEXT: for (
static void long_run(int amount, int *work) {
  shift<<<1, 2>>>(b, a, amount);
  for (int pass = 0; pass < 2; ++pass) {
    shift<<<1, 2>>>(a, b, 1);
    shift<<<1, 2>>>(b, a, 1);
  }
  for (int i = 0; i < 100000; ++i)
    *work += i % 3;
}

// CHECK-LABEL: void short_run(
// CHECK-NOT: recording
static void short_run() {
  int seen;
  shift<<<1, 2>>>(a, b, 1);
  cudaMemcpy(&seen, a, sizeof seen, cudaMemcpyDeviceToHost);
  printf("%d\n", seen);
}

// CHECK-LABEL: int main(
// CHECK-NOT: recording
// OUT: 9
// OUT-NEXT: 15
// OUT-NEXT: 22
int main() {
  int work = 0;
  cudaMalloc(&a, 2 * sizeof(int));
  cudaMalloc(&b, 2 * sizeof(int));
  cudaMemset(a, 0, 2 * sizeof(int));
  shift<<<1, 2>>>(b, a, 2);
  shift<<<1, 2>>>(a, b, 2);
  for (int round = 0; round < 3; ++round) {
    long_run(round, &work);
    short_run();
  }
}
