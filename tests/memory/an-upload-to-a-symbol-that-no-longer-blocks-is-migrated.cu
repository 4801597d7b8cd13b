// RUN: rm -rf %t && sheath memory %s -o %t/memory --to auto | FileCheck %s
// RUN: sheath migrate %t/memory/*.cu -o %t/sycl
// RUN: sheath++ -O0 --targets=cpu %t/sycl/*.cpp -o %t/program
// RUN: env SHEATH_DEVICE=cpu SHEATH_CPU_QUEUE=deferred %t/program
__constant__ int gain;

__global__ void read_gain(int *out) { *out = gain; }

int main() {
  int *out, result = 0, sum = 0;
  cudaMalloc(&out, sizeof(int));
  for (int round = 1; round <= 3; ++round) {
    // CHECK: :[[@LINE+1]]:5: note: this copy no longer blocks
    cudaMemcpyToSymbol(gain, &round, sizeof round);
    read_gain<<<1, 1>>>(out);
    cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
    sum += result;
  }
  return sum == 6 ? 0 : 1;
}
