// RUN: rm -rf %t && sheath migrate %s -o %t
// RUN: sheath++ --targets=cpu -O1 %t/*.cpp -o %t/app && env SHEATH_DEVICE=cpu timeout 60 %t/app | FileCheck %s
// CHECK: done
#include <atomic>
#include <cstdio>
#include <thread>
#include <unistd.h>

std::atomic<bool> may_go{false};

void hold(void *) {
  while (!may_go)
    usleep(1000);
}

int main() {
  cudaStream_t held, other;
  cudaStreamCreateWithFlags(&held, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  cudaLaunchHostFunc(held, hold, nullptr);
  std::thread second([&] {
    usleep(200000);
    cudaStreamSynchronize(other);
    may_go = true;
  });
  cudaDeviceSynchronize();
  second.join();
  std::puts("done");
}
