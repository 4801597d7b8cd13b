// RUN: %optimise %s | FileCheck %s --check-prefix=OUT
// RUN: grep -v '^ *//' %t/result | FileCheck %s
// RUN: FileCheck %s --check-prefix=REPORT < %t/report
#include <chrono>
#include <cstdio>

#define CHECK_CALL(call)                                                                                               \
  do {                                                                                                                 \
    cudaError_t status = call;                                                                                         \
    if (status != cudaSuccess)                                                                                         \
      exit(1);                                                                                                         \
  } while (0)

__global__ void add(int *sum, int amount) { sum[threadIdx.x] += amount; }
__global__ void say(const int *sum) { printf("kernel %d\n", sum[0]); }

static int *device;

// CHECK-LABEL: void only_the_last(
// CHECK-NOT: wait
// CHECK: memcpy(host, device.ptr, sizeof host).wait()
// OUT: last 4 5
static void only_the_last() {
  int host[2] = {1, 2};
  // REPORT: .cpp:{{[0-9]+}}:{{.*}}this wait is removed
  CHECK_CALL(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice));
  add<<<1, 2>>>(device, 3);
  CHECK_CALL(cudaDeviceSynchronize());
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  printf("last %d %d\n", host[0], host[1]);
}

// CHECK-LABEL: void source_is_overwritten(
// CHECK: memcpy(device.ptr, &value, sizeof value).wait()
// OUT: overwritten 7 8
static void source_is_overwritten() {
  int value = 7, seen;
  cudaMemcpy(device, &value, sizeof value, cudaMemcpyHostToDevice);
  value = 8;
  cudaMemcpy(&seen, device, sizeof seen, cudaMemcpyDeviceToHost);
  printf("overwritten %d %d\n", seen, value);
}

// CHECK-LABEL: void source_dies(
// CHECK: memcpy(device.ptr, &value, sizeof value).wait()
static void source_dies(int value) { cudaMemcpy(device, &value, sizeof value, cudaMemcpyHostToDevice); }

// CHECK-LABEL: void output_keeps_its_order(
// CHECK: say(item
// CHECK-NEXT: });
// CHECK-NEXT: wait_all()
// OUT: kernel 9
// OUT-NEXT: host
static void output_keeps_its_order() {
  say<<<1, 1>>>(device);
  cudaDeviceSynchronize();
  puts("host");
}

// CHECK-LABEL: void a_clock_sees_the_work(
// CHECK: add(item
// CHECK-NEXT: });
// CHECK-NEXT: wait_all()
static void a_clock_sees_the_work() {
  add<<<1, 2>>>(device, 1);
  cudaDeviceSynchronize();
  std::chrono::steady_clock::now();
}

// CHECK-LABEL: void after_the_loop(
// CHECK: add(item
// CHECK-NEXT: });
// CHECK-NEXT: }
// CHECK-NEXT: wait_all()
// OUT: loop 4950
static void after_the_loop(int *shared) {
  *shared = 0;
  for (int round = 0; round < 100; ++round) {
    add<<<1, 1>>>(shared, round);
    cudaDeviceSynchronize();
  }
  printf("loop %d\n", *shared);
}

// CHECK-LABEL: void inside_the_loop(
// CHECK: add(item
// CHECK-NEXT: });
// CHECK-NEXT: wait_all()
// OUT: rounds 5
static void inside_the_loop(int *shared) {
  int rounds = 0;
  for (*shared = 0; *shared < 10; ++rounds) {
    add<<<1, 1>>>(shared, 2);
    cudaDeviceSynchronize();
  }
  printf("rounds %d\n", rounds);
}

// CHECK-LABEL: void between_streams(
// CHECK: add(item
// CHECK-NEXT: });
// CHECK-NEXT: queue_of(first).wait()
// OUT: streams 13
static void between_streams(int *shared) {
  cudaStream_t first, second;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  int seen;
  add<<<1, 1, 0, first>>>(shared, 3);
  cudaStreamSynchronize(first);
  cudaMemcpyAsync(&seen, shared, sizeof seen, cudaMemcpyDefault, second);
  cudaDeviceSynchronize();
  printf("streams %d\n", seen);
}

// CHECK-LABEL: int on_a_new_stream(
// CHECK: add(item, sum, 2)
// CHECK-NEXT: });
// CHECK-NEXT: queue_of(stream).wait()
// OUT: new streams 13 16
static int on_a_new_stream(int *shared) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  add<<<1, 1, 0, stream>>>(shared, 1);
  cudaStreamSynchronize(stream);
  const int seen = *shared - 1;
  add<<<1, 1, 0, stream>>>(shared, 2);
  cudaStreamSynchronize(stream);
  return seen;
}

int main() {
  int *shared;
  cudaMalloc(&device, 2 * sizeof(int));
  cudaMallocManaged(&shared, sizeof(int));
  only_the_last();
  source_is_overwritten();
  source_dies(9);
  output_keeps_its_order();
  a_clock_sees_the_work();
  after_the_loop(shared);
  inside_the_loop(shared);
  between_streams(shared);
  int seen[2];
  for (int &each : seen)
    each = on_a_new_stream(shared);
  cudaDeviceSynchronize();
  printf("new streams %d %d\n", seen[0], seen[1]);
}
