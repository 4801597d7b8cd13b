// RUN: %optimise %s | FileCheck %s --check-prefix=OUT
// RUN: grep -v '^ *//' %t/result | FileCheck %s
#include <cstdio>

__constant__ int taps[2];
static int *total, *weights, *changing, *spoiled, *pair;
static int staging[2];

__global__ void add_taps(int *sum) { *sum += taps[0] + taps[1]; }
__global__ void add(int *sum, const int *values) { *sum = 2 * *sum + values[0] - values[1]; }
__global__ void spoil(int *sum, int *values) { *sum += values[0]++; }

// CHECK-LABEL: void from_a_constant(
// CHECK: if (!taps{{.*}}_uploaded) {
static void from_a_constant() {
  static const int table[2] = {1, 2};
  cudaMemcpyToSymbol(taps, table, sizeof table);
  add_taps<<<1, 1>>>(total);
}

// CHECK-LABEL: void from_what_no_longer_changes(
// CHECK: if (!weights_uploaded) {
static void from_what_no_longer_changes(const int *loaded) {
  cudaMemcpy(weights, loaded, 2 * sizeof(int), cudaMemcpyHostToDevice);
  add<<<1, 1>>>(total, weights);
}

// CHECK-LABEL: void the_source_changes(
// CHECK-NOT: _uploaded
// CHECK: memcpy(changing.ptr
static void the_source_changes(int *counts) {
  counts[0]++;
  cudaMemcpy(changing, counts, 2 * sizeof(int), cudaMemcpyHostToDevice);
  add<<<1, 1>>>(total, changing);
}

// CHECK-LABEL: void a_kernel_changes_the_destination(
// CHECK-NOT: _uploaded
// CHECK: memcpy(spoiled.ptr
// CHECK: values = spoiled.ptr
static void a_kernel_changes_the_destination() {
  static const int table[2] = {5, 6};
  cudaMemcpy(spoiled, table, sizeof table, cudaMemcpyHostToDevice);
  spoil<<<1, 1>>>(total, spoiled);
}

// CHECK: static int there_table[2] = {9, 4};
// CHECK-NEXT: there_device = sheath::device_copy(there_table);
// CHECK-LABEL: void one_buffer_for_two_tables(
// CHECK-NOT: memcpy
// CHECK: = *there_device.ptr
// CHECK-NOT: memcpy
// CHECK: = *back_device.ptr
static void one_buffer_for_two_tables() {
  static const int there[2] = {9, 4}, back[2] = {-1, 7};
  for (int i = 0; i < 2; i++)
    staging[i] = there[i];
  cudaMemcpy(pair, staging, sizeof staging, cudaMemcpyHostToDevice);
  add<<<1, 1>>>(total, pair);
  cudaMemcpy(pair, back, sizeof back, cudaMemcpyHostToDevice);
  add<<<1, 1>>>(total, pair);
}

// OUT: 26826
int main(int count, char **) {
  int loaded[2] = {count + 3, 1}, counts[2] = {0, 0}, sum;
  cudaMalloc(&total, sizeof(int));
  cudaMalloc(&weights, 2 * sizeof(int));
  cudaMalloc(&changing, 2 * sizeof(int));
  cudaMalloc(&spoiled, 2 * sizeof(int));
  cudaMalloc(&pair, 2 * sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  for (int round = 0; round < 3; ++round) {
    from_a_constant();
    from_what_no_longer_changes(loaded);
    the_source_changes(counts);
    a_kernel_changes_the_destination();
    one_buffer_for_two_tables();
  }
  cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost);
  printf("%d\n", sum);
}
