// RUN: exits 1 sheath verify %s | FileCheck %s

#define AT(axis) static_cast<int>(blockIdx.axis * blockDim.axis + threadIdx.axis)

// CHECK: mixed_widths ({{.*}}): race proved, divergence proved, bounds proved
// CHECK-NEXT: assumes v has at least nx * ny * nz elements
__global__ void mixed_widths(float *v, int nx, int ny, int nz) {
  const int x = AT(x), y = AT(y), z = AT(z);
  if (x < nx && y < ny && z < nz)
    v[(size_t)z * nx * ny + y * nx + x] = 1;
}

// CHECK: one_too_far ({{.*}}): race violated
__global__ void one_too_far(float *v, int nx, int ny) {
  const int x = AT(x), y = AT(y);
  if (x <= nx && y < ny)
    v[y * nx + x] = x;
}

// CHECK: mirrored_in_place ({{.*}}): race violated
__global__ void mirrored_in_place(float *v, int nx, int ny) {
  const int x = AT(x), y = AT(y);
  if (x < nx && y < ny)
    v[y * nx + x] = v[y * nx + nx - 1 - x];
}

// CHECK: halved ({{.*}}): race proved, divergence proved, bounds proved
__global__ void halved(float *out, const float *in, int w, int h) {
  const int x = AT(x), y = AT(y);
  if (x < w / 2 && y < h / 2)
    out[y * (w / 2) + x] = in[(2 * y + 1) * w + 2 * x + 1];
}

// CHECK: strided_batch ({{.*}}): race proved, divergence proved, bounds proved
__global__ void strided_batch(float *v, int nx, int ny, long long stride) {
  __requires(stride >= (long long)nx * ny);
  const int x = AT(x), y = AT(y), z = AT(z);
  if (x < nx && y < ny)
    v[z * stride + y * nx + x] = 1;
}

// CHECK: tile_with_halo ({{.*}}): race proved, divergence proved, bounds proved
__global__ void tile_with_halo(const float *in, int w, int h, int radius) {
  __requires(radius >= 0 && radius <= 8 && w > 0 && h > 0);
  extern __shared__ float tile[];
  const int width = blockDim.x + 2 * radius, height = blockDim.y + 2 * radius;
  for (int row = threadIdx.y; row < height; row += blockDim.y)
    for (int column = threadIdx.x; column < width; column += blockDim.x) {
      const int x = blockIdx.x * blockDim.x + column - radius, y = blockIdx.y * blockDim.y + row - radius;
      tile[row * width + column] = in[(size_t)min(max(y, 0), h - 1) * w + min(max(x, 0), w - 1)];
    }
}
