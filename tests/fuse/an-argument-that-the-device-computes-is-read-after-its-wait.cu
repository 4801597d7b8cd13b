// A fused launch works out the arguments of all its parts first, so it must not take one ahead of a wait or a guard.
// RUN: same-when-restricted %t %s | FileCheck %s
// CHECK-NOT: _fused>
// CHECK-LABEL: void from_an_earlier_download(
// CHECK: wait()
// CHECK-NEXT: _fused>
// CHECK-LABEL: void with_a_plain_argument(
// CHECK: _fused>
// CHECK-NOT: _fused>
#include <cstdio>
#include <cstdlib>

static int *frame, *scaled, *peak;

static __global__ void find_peak(int *found) {
  if (threadIdx.x == 0)
    *found += 7;
}
static __global__ void ramp(int *out) { out[threadIdx.x] = threadIdx.x; }
static __global__ void scale(const int *in, int *out, int gain) { out[threadIdx.x] = in[threadIdx.x] * gain; }

static void show() {
  int sample = 0;
  cudaMemcpy(&sample, scaled + 3, sizeof sample, cudaMemcpyDeviceToHost);
  std::printf("%d\n", sample);
}

static void from_the_launch_before() {
  find_peak<<<1, 32>>>(peak);
  cudaDeviceSynchronize();
  scale<<<1, 32>>>(frame, scaled, *peak);
}

static void from_an_earlier_download() {
  int gain = 0;
  cudaMemcpy(&gain, frame + 5, sizeof gain, cudaMemcpyDeviceToHost);
  ramp<<<1, 32>>>(frame);
  cudaDeviceSynchronize();
  scale<<<1, 32>>>(frame, scaled, gain);
}

static void with_a_plain_argument(int gain) {
  ramp<<<1, 32>>>(frame);
  cudaDeviceSynchronize();
  scale<<<1, 32>>>(frame, scaled, gain);
}

// This test does not ask whether a call has failed.
static void behind_a_guard(const int *optional) {
  ramp<<<1, 32>>>(frame);
  if (optional == nullptr)
    std::exit(0);
  scale<<<1, 32>>>(optional, scaled, 2);
}

// Nor is this one on the path of a failure.
static void after_a_success(int gain) {
  if (cudaGetLastError() == cudaSuccess) {
    ramp<<<1, 32>>>(frame);
    if (gain > 100)
      std::exit(0);
    scale<<<1, 32>>>(frame, scaled, gain);
  }
}

int main(int argc, char **) {
  cudaMalloc(&frame, 128);
  cudaMalloc(&scaled, 128);
  cudaMallocManaged(&peak, sizeof(int));
  *peak = 0;
  ramp<<<1, 32>>>(frame);
  from_the_launch_before();
  show();
  from_an_earlier_download();
  show();
  with_a_plain_argument(argc);
  show();
  after_a_success(argc);
  show();
  behind_a_guard(argc > 1 ? frame : nullptr);
  show();
}
