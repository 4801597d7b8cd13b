// RUN: rm -rf %t && sheath memory %s -o %t --to auto | FileCheck %s --check-prefix=NOTE
// RUN: grep -v '^ *//' %t/%{s:basename} | FileCheck %s
#include "Inputs/kernels.cuh"

struct ports {
  int input[50000], output[50000];
} io;
static int *in, *out, *summary, *counter, *gains;

void start() {
  // CHECK: cudaMalloc(&in, sizeof io.input);
  // CHECK-NEXT: sheath_pin(&io, sizeof(io));
  cudaMalloc(&in, sizeof io.input);
  cudaMalloc(&out, sizeof io.output);
  // CHECK: cudaHostAlloc(&summary, 16, cudaHostAllocMapped);
  cudaMalloc(&summary, 16);
  // Kernels read this one too, so it stays on the device.
  // CHECK-NEXT: cudaMalloc(&counter, 4);
  cudaMalloc(&counter, 4);
  cudaMalloc(&gains, 16);
}

int step() {
  int few[4], count, chosen[4] = {};
  // CHECK: CHECK_CUDA(cudaMemcpyAsync(in, io.input, sizeof io.input, cudaMemcpyHostToDevice));
  CHECK_CUDA(cudaMemcpy(in, io.input, sizeof io.input, cudaMemcpyHostToDevice));
  twice<<<1, 4>>>(in, summary, 4);
  // CHECK: CHECK_CUDA(cudaStreamSynchronize(0));
  // CHECK-NEXT: memcpy(few, summary, sizeof few);
  CHECK_CUDA(cudaMemcpy(few, summary, sizeof few, cudaMemcpyDeviceToHost));
  // NOTE: :[[@LINE+1]]:3: note: this copy stays as it is: the host must wait here: line [[@LINE+2]] writes 'chosen'
  cudaMemcpy(gains, chosen, sizeof chosen, cudaMemcpyHostToDevice);
  chosen[0] = few[0];
  increment<<<1, 1>>>(counter, 1);
  cudaMemcpy(&count, counter, 4, cudaMemcpyDeviceToHost);
  twice<<<196, 256>>>(in, out, 50000);
  // NOTE: :[[@LINE+1]]:3: note: this copy stays as it is: the host must wait here: the caller goes on
  cudaMemcpy(io.output, out, sizeof io.output, cudaMemcpyDeviceToHost);
  return count + chosen[0];
}

void stop() {
  // CHECK: cudaFree(in);
  // CHECK-NEXT: sheath_unpin(&io);
  cudaFree(in);
  // CHECK-NEXT: cudaFreeHost(summary);
  cudaFree(summary);
}
