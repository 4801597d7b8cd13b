// A callback holds a blocking stream until the host lets go, so the program would hang if any call before that waited.
// RUN: rm -rf %t && sheath migrate %s -o %t
// RUN: sheath++ --targets=cpu,compute_75 -O1 %t/*.cpp -o %t/app
// RUN: timeout 60 %t/app | FileCheck %s --match-full-lines
// RUN: env SHEATH_DEVICE=cpu SHEATH_CPU_QUEUE=deferred timeout 60 %t/app | FileCheck %s --match-full-lines
// RUN: timeout 60 on-stand-in %t/app | FileCheck %s --match-full-lines
// CHECK:      held: event 600 default stream 600
// CHECK-NEXT: order 12345, at least 20 ms 1
#include <atomic>
#include <cstdio>
#include <unistd.h>

__global__ void append(int *value, int digit) { *value = *value * 10 + digit; }
std::atomic<bool> may_go_on;

void hold(void *) {
  while (!may_go_on)
    usleep(100);
  usleep(20000);
}

int main() {
  int *value, seen = 0;
  cudaStream_t first, second;
  cudaEvent_t start, stop;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  cudaEventCreate(&start), cudaEventCreate(&stop);
  cudaMalloc(&value, sizeof(int));
  cudaMemset(value, 0, sizeof(int));
  cudaEventRecord(start);
  append<<<1, 1, 0, first>>>(value, 1);
  cudaEventSynchronize(start);
  cudaLaunchHostFunc(first, hold, nullptr);
  append<<<1, 1, 0, first>>>(value, 2);
  append<<<1, 1>>>(value, 3);
  append<<<1, 1, 0, second>>>(value, 4);
  cudaEventRecord(stop);
  append<<<1, 1, 0, first>>>(value, 5);
  const int event = cudaEventQuery(stop), stream = cudaStreamQuery(0);
  std::printf("held: event %d default stream %d\n", event, stream);
  may_go_on = true;
  cudaMemcpy(&seen, value, sizeof(int), cudaMemcpyDeviceToHost);
  float time = 0;
  cudaEventElapsedTime(&time, start, stop);
  std::printf("order %d, at least 20 ms %d\n", seen, time >= 20);
}
