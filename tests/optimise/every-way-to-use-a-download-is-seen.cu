// Each function needs a copy, or the wait for it, where no plain read names its bytes.
// RUN: %optimise %s | FileCheck %s
// CHECK: returned 5 9
// CHECK-NEXT: passed 10
// CHECK-NEXT: advanced 2 3
// CHECK-NEXT: cast 4
// CHECK-NEXT: kept 8
// CHECK-NEXT: mapped 6
// CHECK-NEXT: bound 7
// CHECK-NEXT: bound 8
#include <cstdio>
#include <iterator>
#include <vector>

struct box {
  int low, high;
};
static int *ramp, *spare;

__global__ void fill_ramp(int *out) { out[threadIdx.x] = threadIdx.x; }
__global__ void set(int *flag) { *flag = 1; }
__global__ void bind(const int **state, int *taps) { *state = taps; }
__global__ void take_second(const int **state, int *out) { *out = (*state)[1]; }

static int element(const int *device) {
  int value = 0;
  cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

// A small struct comes back in registers.
static box download_box() {
  box found{};
  cudaMemcpy(&found, ramp + 4, sizeof found, cudaMemcpyDeviceToHost);
  return found;
}

// Its copy of the argument ends with the call, and not with the caller's expression.
static bool upload_box(box given) {
  return cudaMemcpy(spare, &given, sizeof given, cudaMemcpyHostToDevice) == cudaSuccess;
}

static void through_structs() {
  const box found = download_box();
  const int other = element(ramp + 9);
  std::printf("returned %d %d\n", found.high, other);
  std::printf("passed %d\n", upload_box({0, 10}) ? element(spare + 1) : 0);
}

static void through_an_iterator() {
  std::vector<int> log(2);
  auto next = log.begin();
  std::advance(next, 1);
  cudaMemcpy(log.data(), ramp + 2, sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpy(&*next, ramp + 3, sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("advanced %d %d\n", log[0], log[1]);
}

static void through_a_cast() {
  float bits = 0;
  cudaMemcpy(&bits, ramp + 4, sizeof bits, cudaMemcpyDeviceToHost);
  const int value = __builtin_bit_cast(int, bits);
  std::printf("cast %d\n", value + element(ramp));
}

static void past_a_free_of_null(bool is_done) {
  int *buffer = nullptr, value = 8;
  cudaMalloc(&buffer, sizeof value);
  cudaMemcpy(buffer, &value, sizeof value, cudaMemcpyHostToDevice);
  cudaFree(is_done ? buffer : nullptr);
  if (!is_done)
    std::printf("kept %d\n", element(buffer));
}

static void under_a_mapped_flag() {
  static int alarm;
  int *mapped = nullptr, value = 0;
  cudaHostRegister(&alarm, sizeof alarm, cudaHostRegisterMapped);
  cudaHostGetDevicePointer(&mapped, &alarm, 0);
  cudaMemcpy(&value, ramp + 6, sizeof value, cudaMemcpyDeviceToHost);
  alarm = 0;
  set<<<1, 1>>>(mapped);
  cudaDeviceSynchronize();
  if (alarm) {
    cudaMemset(spare, 0, sizeof value);
    std::printf("mapped %d\n", value);
  }
}

static void through_a_kept_address() {
  static const int usual[] = {1, 2};
  const int **state = nullptr;
  int *taps = nullptr;
  cudaMalloc(&state, sizeof *state);
  cudaMalloc(&taps, sizeof usual);
  for (int round = 0; round < 2; ++round) {
    cudaMemcpy(taps, usual, sizeof usual, cudaMemcpyHostToDevice);
    bind<<<1, 1>>>(state, taps);
    const int tuned[] = {0, 7 + round};
    cudaMemcpy(taps, tuned, sizeof tuned, cudaMemcpyHostToDevice);
    take_second<<<1, 1>>>(state, spare);
    std::printf("bound %d\n", element(spare));
  }
}

int main(int argc, char **) {
  cudaMalloc(&ramp, 16 * sizeof(int));
  cudaMalloc(&spare, sizeof(box));
  fill_ramp<<<1, 16>>>(ramp);
  through_structs();
  through_an_iterator();
  through_a_cast();
  past_a_free_of_null(argc > 1);
  under_a_mapped_flag();
  through_a_kept_address();
}
