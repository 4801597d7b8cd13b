// RUN: exits 1 sheath verify %s | FileCheck %s
// RUN: sheath verify %s --kernel clear --assume 'image.stride >= image.size.x' | FileCheck %s --check-prefix=WIDE
struct view {
  int2 size;
  int stride;
  float *pixels;
};

// CHECK: race on image.pixels[
// CHECK: this happened in a run with {{.*}}image.size.x =
// WIDE: clear ({{.*}}): race proved, divergence proved, bounds proved
// WIDE: assumes image.pixels has at least {{.*}}image.stride{{.*}} elements
__global__ void clear(view image) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < image.size.x && y < image.size.y)
    image.pixels[y * image.stride + x] = x;
}
