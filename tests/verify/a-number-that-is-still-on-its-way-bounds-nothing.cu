// RUN: exits 3 sheath verify %s | FileCheck %s

// CHECK: tested_too_early ({{.*}}): race proved, divergence proved, bounds unknown
__global__ void tested_too_early(int *out, int at) { out[at] = 1; }
// CHECK: set_too_early ({{.*}}): race proved, divergence proved, bounds unknown
__global__ void set_too_early(int *out, int at) { out[at] = 1; }
// CHECK: awaited ({{.*}}): race proved, divergence proved, bounds proved
__global__ void awaited(int *out, int at) { out[at] = 1; }

int main() {
  int *out, *found, first = 0, second = 0, third = 0;
  cudaStream_t stream, other;
  cudaStreamCreate(&stream);
  cudaStreamCreate(&other);
  cudaMalloc(&out, 64 * sizeof(int));
  cudaMalloc(&found, sizeof(int));

  cudaMemcpyAsync(&first, found, sizeof(int), cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(other);
  if (first < 0 || first >= 64)
    return 1;
  cudaStreamSynchronize(stream);
  tested_too_early<<<1, 1>>>(out, first);

  cudaMemcpyAsync(&second, found, sizeof(int), cudaMemcpyDeviceToHost, stream);
  second = 3;
  cudaStreamSynchronize(stream);
  set_too_early<<<1, 1>>>(out, second);

  cudaMemcpyAsync(&third, found, sizeof(int), cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  if (third < 0 || third >= 64)
    return 1;
  awaited<<<1, 1>>>(out, third);
}
