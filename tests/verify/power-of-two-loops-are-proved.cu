// RUN: exits 1 sheath verify %s | FileCheck %s

// CHECK: reduce ({{.*}}): race proved, divergence proved, bounds proved
// CHECK: assumes out has at least gridDim.x elements
__global__ void reduce(float *out) {
  extern __shared__ float s[];
  unsigned t = threadIdx.x;
  for (unsigned d = blockDim.x / 2; d > 0; d >>= 1) {
    if (t < d)
      s[t] += s[t + d];
    __syncthreads();
  }
  if (t == 0)
    out[blockIdx.x] = s[0];
}

// CHECK: bitonic ({{.*}}): race proved, divergence proved, bounds proved
__global__ void bitonic() {
  __requires(blockDim.x == 64);
  __shared__ int s[64];
  unsigned t = threadIdx.x;
  for (unsigned k = 2; k <= 64; k *= 2)
    for (unsigned j = k / 2; j > 0; j /= 2) {
      if (unsigned partner = t ^ j; partner > t && (s[t] > s[partner]) == ((t & k) == 0)) {
        int kept = s[t];
        s[t] = s[partner];
        s[partner] = kept;
      }
      __syncthreads();
    }
}

// CHECK: scan_in_place ({{.*}}): race violated, divergence proved, bounds proved
__global__ void scan_in_place() {
  __shared__ int s[1024];
  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    if (threadIdx.x >= d)
      s[threadIdx.x] += s[threadIdx.x - d];
    __syncthreads();
  }
}
