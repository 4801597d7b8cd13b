// RUN: exits 1 sheath check %s -- --use_fast_math | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <cstdlib>

// CHECK: too.cu: error: this file is compiled with --use_fast_math

#define CHECKED(call) ((call) == cudaSuccess ? (void)0 : std::abort())

__global__ void fill(int *cells, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    cells[i] = i;
}

__device__ int part_of(int whole, int parts) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: work-item {{.*}} divides by zero
  return whole / parts;
}

__global__ void gather(const int *cells, int *sum) {
  __shared__ int tile[64];
  if (threadIdx.x < 63)
    tile[threadIdx.x] = cells[threadIdx.x];
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} error: this reads a part of 'tile' that nothing has written
  int value = tile[63 - threadIdx.x];
  if (threadIdx.x % 32 < 16)
    // CHECK: :[[@LINE+1]]:{{.*}} error: this collective names a lane
    value = __shfl_down_sync(0xffffffff, value, 1);
#ifdef __CUDA_ARCH__
  if (value < 0)
    // CHECK: :[[@LINE+1]]:{{.*}} error: goto
    goto done;
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} error: this atomic operation does not state its order
  atomicAdd(sum, part_of(value, 0));
done:;
}

int main() {
  int *cells, *sum, *pinned;
  cudaStream_t first, second;
  CHECKED(cudaGetLastError());
  CHECKED(cudaStreamCreate(&first));
  CHECKED(cudaStreamCreate(&second));
  CHECKED(cudaMalloc(&cells, 1000 * sizeof(int)));
  CHECKED(cudaMallocHost(&pinned, sizeof(int)));
  // CHECK: :[[@LINE+1]]:{{.*}} error: nothing tests whether this allocation succeeded
  cudaMalloc(&sum, sizeof(int));
  // CHECK: :[[@LINE+1]]:{{.*}} error: the status of cudaMemset is dropped
  cudaMemset(sum, 0, sizeof(int));
  fill<<<2, 128, 0, first>>>(cells, 1000);
  // CHECK: :[[@LINE+1]]:{{.*}} error: nothing orders this command after an earlier one that also uses 'cells'
  gather<<<1, 64, 0, second>>>(cells, sum);
  CHECKED(cudaMemcpyAsync(pinned, sum, sizeof(int), cudaMemcpyDeviceToHost));
  // CHECK: :[[@LINE+1]]:{{.*}} error: the host reads 'pinned' while a command can still be using it
  const int result = *pinned;
  CHECKED(cudaFree(cells));
  CHECKED(cudaFree(sum));
  CHECKED(cudaFreeHost(pinned));
  return result;
}
// CHECK: 7 not applicable
