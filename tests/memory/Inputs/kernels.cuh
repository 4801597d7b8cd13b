#include <cstdio>
#include <cstdlib>
#include <vector>

static __global__ void twice(const int *in, int *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 2 * in[i];
}

static __global__ void increment(int *data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] += 1;
}

#define CHECK_CUDA(call)                                                                                               \
  do {                                                                                                                 \
    const cudaError_t status = (call);                                                                                 \
    if (status != cudaSuccess) {                                                                                       \
      std::printf("%s\n", cudaGetErrorString(status));                                                                 \
      std::exit(1);                                                                                                    \
    }                                                                                                                  \
  } while (0)
