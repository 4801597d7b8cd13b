// RUN: %optimise %s | FileCheck %s --check-prefix=OUT
// RUN: grep -v '^ *//' %t/result | FileCheck %s
// RUN: sheath restrict %t/out/*.cpp -o %t/again && cat %t/again/*.cpp | diff - %t/result
#include <cstdio>
#include <vector>

#define CHECK_CALL(call)                                                                                               \
  do {                                                                                                                 \
    const cudaError_t status = (call);                                                                                 \
    if (status != cudaSuccess)                                                                                         \
      exit(1);                                                                                                         \
  } while (0)

__global__ void rotate(int *to, const int *from, int count) { to[threadIdx.x] = from[(threadIdx.x + 1) % count] + 1; }

// CHECK: static sheath::kept_storage [[SHARED:shared_storage]]{sycl::usm::alloc::device, 32};
// CHECK-LABEL: void chain(
// CHECK: borrow_device(first, {{.*}}, [[SHARED]])
// CHECK: hand_back(first)
// CHECK: borrow_device(third, {{.*}}, [[SHARED]])
// CHECK-NOT: release
static void chain(int *values) {
  int *first, *second, *third;
  cudaMalloc(&first, 8 * sizeof(int));
  cudaMalloc(&second, 4 * sizeof(int));
  CHECK_CALL(cudaMalloc(&third, 4 * sizeof(int)));
  cudaMemcpy(first, values, 4 * sizeof(int), cudaMemcpyHostToDevice);
  rotate<<<1, 4>>>(second, first, 4);
  rotate<<<1, 4>>>(third, second, 4);
  cudaMemcpy(values, third, 4 * sizeof(int), cudaMemcpyDeviceToHost);
  CHECK_CALL(cudaFree(first));
  cudaFree(second);
  cudaFree(third);
}

// CHECK-LABEL: void waits_by_freeing(
// CHECK: borrow_host(
// CHECK: rotate(item
// CHECK-NEXT: });
// CHECK-NEXT: sheath::wait_all();
// CHECK-NEXT: hand_back(
static void waits_by_freeing(int *shared) {
  int *pinned;
  cudaMallocHost(&pinned, sizeof(int));
  *pinned = *shared;
  rotate<<<1, 1>>>(shared, pinned, 1);
  cudaFreeHost(pinned);
  *shared *= 2;
}

// CHECK: static sheath::kept_storage {{.*}}memory_storage[] = {
// CHECK-LABEL: struct owner
// CHECK: borrow_device(
// CHECK: hand_back(
struct owner {
  explicit owner(int count) { cudaMalloc(&memory, count * sizeof(int)); }
  ~owner() { cudaFree(memory); }
  int *memory;
};

static void any_size(int *values, int count) {
  const owner in(count), out(count);
  cudaMemcpy(in.memory, values, count * sizeof(int), cudaMemcpyHostToDevice);
  rotate<<<1, count>>>(out.memory, in.memory, count);
  cudaMemcpy(values, out.memory, count * sizeof(int), cudaMemcpyDeviceToHost);
}

// CHECK-LABEL: void keeps_the_last(
// CHECK-NOT: borrow
// CHECK: _device(
static void keeps_the_last(int *&last) {
  int *next;
  cudaMalloc(&next, sizeof(int));
  rotate<<<1, 1>>>(next, last, 1);
  cudaFree(last);
  last = next;
}

// CHECK-LABEL: void swaps_plain_pointers(
// CHECK: borrow_device(&now
// CHECK: memcpy(value, now, sizeof(int)).wait()
static void swaps_plain_pointers(int *value) {
  int *now, *next;
  cudaMalloc(&now, sizeof(int));
  cudaMalloc(&next, sizeof(int));
  cudaMemcpy(now, value, sizeof(int), cudaMemcpyHostToDevice);
  rotate<<<1, 1>>>(next, now, 1);
  void *const spare = now;
  now = next;
  next = static_cast<int *>(spare);
  cudaMemcpy(value, now, sizeof(int), cudaMemcpyDeviceToHost);
  *value *= 2;
  cudaFree(now);
  cudaFree(next);
}

// CHECK-LABEL: void pins(
// CHECK: keep_pinned(
// CHECK-NOT: unpin
static void pins(int *values, int *device) {
  cudaHostRegister(values, 4 * sizeof(int), 0);
  cudaMemcpyAsync(values, device, sizeof(int), cudaMemcpyDeviceToHost);
  cudaHostUnregister(values);
  values[1] += values[0];
}

// CHECK-LABEL: int main(
// CHECK-NOT: borrow
// CHECK: let_go(
// OUT: 11 10 13 9 shared 126 pinned 6
int main() {
  int values[4] = {1, 2, 3, 4}, *shared, *last;
  std::vector<int> results(4);
  cudaMallocManaged(&shared, sizeof(int));
  cudaMalloc(&last, sizeof(int));
  cudaMemset(last, 0, sizeof(int));
  *shared = 0;
  for (int round = 0; round < 3; ++round) {
    chain(values);
    waits_by_freeing(shared);
    any_size(values, 2 + round);
    keeps_the_last(last);
    swaps_plain_pointers(shared);
    pins(results.data(), last);
  }
  printf("%d %d %d %d shared %d pinned %d\n", values[0], values[1], values[2], values[3], *shared, results[1]);
  cudaFree(shared);
  cudaFree(last);
}
