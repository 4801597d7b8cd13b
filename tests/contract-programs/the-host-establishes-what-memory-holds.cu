// RUN: exits 1 sheath verify %s | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error: --implicit-check-not='is proved'
#include <cstdlib>
#include <cuda_runtime.h>

/*@ requires gridDim.x * blockDim.x >= n && (\forall int i = 0 .. n; a[i] >= 0 && a[i] < 1000);
    kernel_ensures (\forall int i = 0 .. n; a[i] == \old(a[i]) / 2 + 1); @*/
__global__ void halve(int *a, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    a[i] = a[i] / 2 + 1;
}

//@ requires (\forall int i = 0 .. 64; a[i] > 0);
__global__ void positive(const int *a) {}

void elsewhere(int *);

int main(int count, char **) {
  int h[64], *d, *e;
  cudaMalloc(&d, sizeof h);
  cudaMalloc(&e, sizeof h);
  for (int i = 0; i < 64; ++i)
    h[i] = 2 * i;
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  halve<<<1, 64>>>(d, 64);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} is proved
  //@ assert (\forall int i = 0 .. 64; h[i] == i + 1);
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} error: the assertion {{.*}} is false, with i = 6
  //@ assert (\forall int i = 0 .. 64; h[i] != 7);

  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} is proved
  //@ loop_invariant (\forall int i = 0 .. 64; 0 < d[i] && d[i] <= 64);
  for (int step = 0; step < count; ++step) {
    halve<<<2, 32>>>(d, 64);
    cudaDeviceSynchronize();
  }

  cudaMemset(e, 0, sizeof h);
  cudaMemcpy(e, d, 63 * sizeof(int), cudaMemcpyDeviceToDevice);
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} error: this launch breaks the precondition {{.*}} with i = 63
  positive<<<1, 1>>>(e);
  if (count > 2)
    cudaMemset(e, 1, sizeof h);
  else
    cudaMemcpy(e, d, sizeof h, cudaMemcpyDeviceToDevice);
  positive<<<1, 1>>>(e);

  // A launch that CUDA refuses does nothing.
  cudaMemset(e, 0, sizeof h);
  halve<<<dim3(1), dim3(count > 1 ? 2048 : 64)>>>(e, 64);
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: cannot tell whether this launch meets the precondition
  positive<<<1, 1>>>(e);

  // A loop that may end early fills only some of the array.
  for (int i = 0; i < 64; ++i) {
    h[i] = -1;
    if (rand() == 0)
      break;
  }
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: cannot prove the assertion
  //@ assert h[63] == -1;
  for (int i = 0; i > count; ++i) // this one never starts
    h[i] = -2;
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: cannot prove the assertion
  //@ assert count < 9 ==> h[63] == -2;
  h[5] = 3;
  elsewhere(h);
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: cannot prove the assertion
  //@ assert h[5] == 3;
}
