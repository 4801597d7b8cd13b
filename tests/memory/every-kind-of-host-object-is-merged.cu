// RUN: rm -rf %t && sheath memory %s -o %t/mapped --to zero-copy | FileCheck %s --check-prefix=NOTE --implicit-check-not=kept-copy
// RUN: FileCheck %s --check-prefixes=BOTH,MAPPED --match-full-lines < %t/mapped/%{s:basename}
// RUN: sheath memory %s -o %t/managed --to unified | FileCheck %s --check-prefix=NOTE --implicit-check-not=kept-copy
// RUN: FileCheck %s --check-prefixes=BOTH,MANAGED --match-full-lines < %t/managed/%{s:basename}
// RUN: sheath migrate %t/mapped/*.cu -o %t/a && sheath++ -O0 --targets=cpu %t/a/*.cpp -o %t/a/run
// RUN: env SHEATH_DEVICE=cpu SHEATH_CPU_QUEUE=deferred %t/a/run | FileCheck %s --check-prefix=OUTPUT
// RUN: sheath migrate %t/managed/*.cu -o %t/b && sheath++ -O0 --targets=cpu %t/b/*.cpp -o %t/b/run
// RUN: env SHEATH_DEVICE=cpu SHEATH_CPU_QUEUE=deferred %t/b/run | FileCheck %s --check-prefix=OUTPUT
// RUN: %if nvcc %{ nvcc -c -o %t/managed.o %t/managed/*.cu %}
#include "Inputs/kernels.cuh"

static struct {
  int count;
  int table[8];
} state = {8, {1, 2, 3, 4, 5, 6, 7, 8}};

int main(int argc, char **) {
  const int n = 7 + argc;
  // BOTH: int *heap = (int *)sheath_malloc(n * sizeof(int));
  int *heap = (int *)malloc(n * sizeof(int));
  // BOTH: int *made = static_cast<int *>(sheath_new(sizeof(int) * (n)));
  int *made = new int[n]();
  // MANAGED: std::vector<int, sheath_allocator<int>> values(n);
  std::vector<int> values(n);
  int *d_table, *d_heap, *d_made, *d_values, *d_stack;
  // NOTE-DAG: :[[@LINE+3]]:14: note: 'd_table' is now 'state.table' itself
  // MAPPED: CHECK_CUDA(cudaHostGetDevicePointer(&d_table, (void *)state.table, 0));
  // MANAGED: CHECK_CUDA(sheath_share(&d_table, state.table));
  CHECK_CUDA(cudaMalloc(&d_table, sizeof state.table));
  // NOTE-DAG: note: 'd_heap' is now 'heap' itself
  cudaMalloc(&d_heap, n * sizeof(int));
  // NOTE-DAG: note: 'd_made' is now 'made' itself
  cudaMalloc((void **)&d_made, sizeof(int) * n);
  // NOTE-DAG: note: 'd_values' is now 'values' itself
  // MAPPED: sheath_map(&d_values, values.data(), n * sizeof(int));
  cudaMalloc(&d_values, n * sizeof(int));
  // NOTE-DAG: note: 'stack' is made before 'd_stack' now
  // NOTE-DAG: note: 'd_stack' is now 'stack' itself
  cudaMalloc(&d_stack, 8 * sizeof(int));
  CHECK_CUDA(cudaMemcpy(d_table, state.table, sizeof state.table, cudaMemcpyHostToDevice));
  twice<<<1, 8>>>(d_table, d_heap, n);
  twice<<<1, 8>>>(d_heap, d_made, n);
  twice<<<1, 8>>>(d_made, d_values, n);
  twice<<<1, 8>>>(d_values, d_stack, 8);
  int stack[8];
  cudaMemcpy(heap, d_heap, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpy(made, d_made, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpy(values.data(), d_values, n * sizeof(int), cudaMemcpyDeviceToHost);
  // BOTH: CHECK_CUDA(cudaDeviceSynchronize());
  CHECK_CUDA(cudaMemcpy(stack, d_stack, sizeof stack, cudaMemcpyDeviceToHost));
  // OUTPUT: 4 12 32 80 32
  std::printf("%d %d %d %d %zu\n", heap[1], made[2], values[3], stack[4], sizeof stack);
  cudaFree(d_table);
  cudaFree(d_heap);
  cudaFree(d_made);
  cudaFree(d_values);
  cudaFree(d_stack);
  // BOTH: sheath_free(heap);
  free(heap);
  // BOTH: sheath_free(made);
  delete[] made;
}
