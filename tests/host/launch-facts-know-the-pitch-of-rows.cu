// RUN: exits 3 sheath verify %s | FileCheck %s

#define KERNEL(name)                                                                                                   \
  __global__ void name(char *image, size_t pitch) {                                                                    \
    reinterpret_cast<float *>(image + blockIdx.x * pitch)[threadIdx.x] = 1;                                            \
  }
// CHECK: right ({{.*}}): race proved, divergence proved, bounds proved
// CHECK-NOT: assumes
KERNEL(right)
// CHECK: a_row_too_many ({{.*}}): race proved, divergence proved, bounds unknown
KERNEL(a_row_too_many)

int main() {
  char *image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, 100 * sizeof(float), 60);
  right<<<60, 100>>>(image, pitch);
  a_row_too_many<<<61, 100>>>(image, pitch);
}
