// The same as launch.cpp, in CUDA.
#include "measure.hpp"

#include <string>

__global__ void store(int *counter, int value) { *counter = value; }

int main() {
  cudaStream_t stream;
  int *counter;
  int *result;
  if (cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess ||
      cudaMalloc(&counter, 4) != cudaSuccess || cudaMallocHost(&result, 4) != cudaSuccess) {
    std::printf("no GPU\n");
    return 0;
  }
  const auto launch = [&](int times) {
    for (int i = 0; i < times; ++i)
      store<<<1, 1, 0, stream>>>(counter, i);
  };

  measure("a launch and a wait", 5000, [&] {
    launch(1);
    cudaStreamSynchronize(stream);
  });
  measure("a launch, a copy and a wait", 5000, [&] {
    launch(1);
    cudaMemcpyAsync(result, counter, 4, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
  });
  for (const int times : {2, 3, 30})
    measure((std::to_string(times) + " launches and a wait").c_str(), 1000, [&] {
      launch(times);
      cudaStreamSynchronize(stream);
    });
  return cudaGetLastError() != cudaSuccess;
}
