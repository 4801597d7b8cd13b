// RUN: rm -rf %t && sheath memory %s -o %t --to zero-copy | FileCheck %s --check-prefix=NOTE --implicit-check-not=kept-copy
// RUN: grep -v '^ *//' %t/%{s:basename} | FileCheck %s
#include "Inputs/kernels.cuh"

class filter {
public:
  explicit filter(int n) : n_(n), input_(new int[n]), output_(n) {
    // NOTE: '{{.*}}in_' is now
    // CHECK: cudaHostGetDevicePointer(&in_, (void *)this->input_, 0);
    cudaMalloc(&in_, n * sizeof(int));
    // CHECK-NEXT: sheath_map(&out_, this->output_.data(), n * sizeof(int));
    cudaMalloc(&out_, n * sizeof(int));
    cudaStreamCreate(&stream_);
  }

  ~filter() {
    cudaFree(in_);
    cudaFree(out_);
    delete[] input_;
  }

  int run(int first) {
    input_[0] = first;
    // A blocking copy also orders the other streams, so its wait stays.
    // CHECK: input_[0] = first;
    // CHECK-NEXT: cudaDeviceSynchronize();
    cudaMemcpy(in_, input_, n_ * sizeof(int), cudaMemcpyHostToDevice);
    // CHECK-NEXT: twice<<<
    twice<<<1, 32, 0, stream_>>>(in_, out_, n_);
    // CHECK-NEXT: cudaDeviceSynchronize();
    cudaMemcpyAsync(output_.data(), out_, n_ * sizeof(int), cudaMemcpyDeviceToHost, stream_);
    cudaStreamSynchronize(stream_);
    return output_[0];
  }

private:
  int n_, *input_, *in_, *out_;
  std::vector<int> output_;
  cudaStream_t stream_;
};

int main(int argc, char **) {
  filter doubling(argc);
  for (int round = 0; round < 3; ++round)
    std::printf("%d\n", doubling.run(round));
}
