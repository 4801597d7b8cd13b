// What the programs of these tests share. Each case fills buffers, launches, and prints a digest of what it gets.
#include <cstdio>
#include <cstdlib>

constexpr int count = 1000, room = 1024;

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::printf("failed\n");
    std::exit(1);
  }
}

inline void fill(int *buffer, int seed) {
  int values[room];
  for (int i = 0; i < room; ++i)
    values[i] = (i * 37 + seed * 101) % 251;
  cudaMemcpy(buffer, values, sizeof values, cudaMemcpyHostToDevice);
}

inline int *filled(int seed) {
  int *buffer;
  cudaMalloc(&buffer, room * sizeof(int));
  fill(buffer, seed);
  return buffer;
}

inline void show(const char *name, const int *buffer) {
  int values[room];
  cudaMemcpy(values, buffer, sizeof values, cudaMemcpyDeviceToHost);
  unsigned digest = 0;
  for (int value : values)
    digest = digest * 31 + value;
  std::printf("%s %08x\n", name, digest);
}
