// RUN: kernel-ir %s | FileCheck %s --implicit-check-not=@second

// CHECK: @first
// CHECK: @first
__global__ void both() {
  extern __shared__ int first[];
  extern __shared__ float second[];
  first[threadIdx.x] = 1;
  second[threadIdx.x] = 2;
}
