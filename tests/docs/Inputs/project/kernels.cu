__global__ void twice(unsigned *data) { data[threadIdx.x] *= 2; }

int twice_on_device(int value) {
  unsigned *data;
  cudaMalloc(&data, sizeof value);
  cudaMemcpy(data, &value, sizeof value, cudaMemcpyHostToDevice);
  twice<<<1, 1>>>(data);
  cudaMemcpy(&value, data, sizeof value, cudaMemcpyDeviceToHost);
  cudaFree(data);
  return value;
}
