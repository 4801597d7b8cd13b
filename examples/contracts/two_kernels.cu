// A host program of two kernels on two streams. The second indexes a table with what the first has computed.
#include <cuda_runtime.h>

constexpr int levels = 16, group_size = 256;

//@ ensures \gtid < n ==> level[\gtid] == min(max(pixel[\gtid], 0), levels - 1);
__global__ void clamp(const int *pixel, int *level, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    level[i] = min(max(pixel[i], 0), levels - 1);
}

/*@ requires (\forall int i = 0 .. n; 0 <= level[i] && level[i] < levels);
    ensures \gtid < n ==> colour[\gtid] == palette[level[\gtid]]; @*/
__global__ void paint(const int *level, const int *palette, int *colour, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    colour[i] = palette[level[i]];
}

/*@ requires n > 0;
    ensures (\forall int i = 0 .. n; colour[i] == palette[min(max(pixel[i], 0), levels - 1)]); @*/
void recolour(const int *pixel, const int *palette, int *colour, int n) {
  int *gpu_pixel, *gpu_level, *gpu_palette, *gpu_colour;
  cudaMalloc(&gpu_pixel, n * sizeof(int));
  cudaMalloc(&gpu_level, n * sizeof(int));
  cudaMalloc(&gpu_palette, levels * sizeof(int));
  cudaMalloc(&gpu_colour, n * sizeof(int));
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaEvent_t clamped;
  cudaEventCreate(&clamped);
  const int groups = (n - 1) / group_size + 1;

  cudaMemcpyAsync(gpu_pixel, pixel, n * sizeof(int), cudaMemcpyHostToDevice, first);
  clamp<<<groups, group_size, 0, first>>>(gpu_pixel, gpu_level, n);
  cudaEventRecord(clamped, first);

  cudaMemcpyAsync(gpu_palette, palette, levels * sizeof(int), cudaMemcpyHostToDevice, second);
  cudaStreamWaitEvent(second, clamped, 0);
  paint<<<groups, group_size, 0, second>>>(gpu_level, gpu_palette, gpu_colour, n);
  cudaMemcpyAsync(colour, gpu_colour, n * sizeof(int), cudaMemcpyDeviceToHost, second);
  cudaStreamSynchronize(second);

  cudaEventDestroy(clamped);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
  cudaFree(gpu_pixel);
  cudaFree(gpu_level);
  cudaFree(gpu_palette);
  cudaFree(gpu_colour);
}
