// RUN: %optimise %s | FileCheck %s --check-prefix=OUT
// RUN: grep -v '^ *//' %t/result | FileCheck %s --implicit-check-not=clear_all
#include <cstdio>

static __global__ void clear_all(int *out) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < 60)
    out[i] = -1;
}

static __global__ void by_planes(int *out) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < 30)
    out[i] = out[i + 30] = i;
}

static __global__ void by_rows(int *out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 10 && y < 6)
    out[10 * y + x] = y;
}

static __global__ void all_but_one(int *out) {
  if (threadIdx.x != 17)
    out[threadIdx.x] = 1;
}

static __global__ void every_other(int *out) { out[2 * threadIdx.x] = 2; }

static __global__ void loudly(int *out) {
  out[0] = 0;
  printf("heard\n");
}

static int *device;

static void show(const char *name) {
  int host[60], sum = 0;
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  for (const int each : host)
    sum += each;
  printf("%s %d\n", name, sum);
}

// CHECK-LABEL: int main(
int main(int count, char **) {
  cudaMalloc(&device, 60 * sizeof(int));

  // OUT: planes 870
  clear_all<<<2, 32>>>(device);
  by_planes<<<2, 16>>>(device);
  show("planes");

  // CHECK-NOT: memset
  // CHECK: show("rows")
  // OUT: rows 150
  cudaMemset(device, 0xff, 60 * sizeof(int));
  by_rows<<<dim3(3, 2), dim3(4, 4)>>>(device);
  show("rows");

  // CHECK: memset
  // CHECK: show("gap")
  // OUT: gap 58
  cudaMemset(device, 0xff, 60 * sizeof(int));
  all_but_one<<<1, 60>>>(device);
  show("gap");

  // CHECK: memset
  // CHECK: show("stride")
  // OUT: stride 60
  cudaMemset(device, 0, 59 * sizeof(int));
  every_other<<<1, 30>>>(device);
  cudaMemset(device + 59, 0, sizeof(int));
  show("stride");

  // CHECK: memset
  // CHECK: show("sometimes")
  // OUT: sometimes -60
  cudaMemset(device, 0xff, 60 * sizeof(int));
  if (count > 1)
    by_planes<<<2, 16>>>(device);
  show("sometimes");

  // CHECK: loudly(item
  // CHECK: show("output")
  // OUT: heard
  // OUT: output 0
  int unused[60];
  loudly<<<1, 1>>>(device);
  cudaMemset(device, 0, 60 * sizeof(int));
  show("output");

  // CHECK-NOT: memcpy
  // CHECK: every_other(item
  cudaMemcpy(unused, device, sizeof unused, cudaMemcpyDeviceToHost);
  every_other<<<1, 30>>>(device);
  cudaFree(device);
}
