// RUN: exits 1 sheath verify %s | FileCheck %s

//@ pure int sum(const int *a, int from, int to) = from < to ? sum(a, from, to - 1) + a[to - 1] : 0;

// CHECK: any_power_of_two ({{.*}}, contract proved
/*@ requires blockDim.x <= 64 && (blockDim.x & (blockDim.x - 1)) == 0;
    ensures out[blockIdx.x] == sum(in, blockIdx.x * blockDim.x, (blockIdx.x + 1) * blockDim.x); @*/
__global__ void any_power_of_two(const int *in, int *out) {
  extern __shared__ int s[];
  const unsigned t = threadIdx.x;
  s[t] = in[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (unsigned d = blockDim.x / 2; d > 0; d >>= 1) {
    if (t < d)
      s[t] += s[t + d];
    __syncthreads();
  }
  if (t == 0)
    out[blockIdx.x] = s[0];
}

// CHECK: by_shuffles<16> ({{.*}}, contract proved
// CHECK: by_shuffles<8> ({{.*}}, contract violated
//@ requires blockDim.x == 32; ensures out[blockIdx.x] == sum(in, blockIdx.x * 32, blockIdx.x * 32 + 32);
template <int First>
__global__ void by_shuffles(const int *in, int *out) {
  int value = in[blockIdx.x * 32 + threadIdx.x];
  for (int d = First; d > 0; d /= 2)
    value += __shfl_down_sync(~0U, value, d);
  if (threadIdx.x == 0)
    out[blockIdx.x] = value;
}
template __global__ void by_shuffles<16>(const int *, int *);
template __global__ void by_shuffles<8>(const int *, int *);

// CHECK: up_and_down ({{.*}}, contract proved
/*@ requires blockDim.x == 8;
    ensures (\forall int j = 0 .. 16; out[blockIdx.x * 16 + j] == sum(in, blockIdx.x * 16, blockIdx.x * 16 + j)); @*/
__global__ void up_and_down(const int *in, int *out) {
  __shared__ int s[16];
  const int t = threadIdx.x, first = blockIdx.x * 16;
  s[t] = in[first + t];
  s[t + 8] = in[first + t + 8];
  for (int span = 1; span < 16; span *= 2) {
    __syncthreads();
    if (t < 8 / span)
      s[span * (2 * t + 2) - 1] += s[span * (2 * t + 1) - 1];
  }
  if (t == 0)
    s[15] = 0;
  for (int span = 8; span > 0; span /= 2) {
    __syncthreads();
    if (t < 8 / span) {
      const int right = span * (2 * t + 2) - 1, left = s[right - span];
      s[right - span] = s[right];
      s[right] += left;
    }
  }
  __syncthreads();
  out[first + t] = s[t];
  out[first + t + 8] = s[t + 8];
}

// CHECK: scan_of_any_size ({{.*}}, contract proved
//@ ensures out[\gtid] == sum(in, blockIdx.x * blockDim.x, \gtid + 1);
__global__ void scan_of_any_size(const int *in, int *out) {
  extern __shared__ int s[];
  const int t = threadIdx.x, first = blockIdx.x * blockDim.x, size = blockDim.x;
  s[t] = in[first + t];
  __syncthreads();
  //@ loop_invariant d > 0 && s[t] == sum(in, first + max(0, t - d + 1), first + t + 1);
  for (int d = 1; d < size; d *= 2) {
    const int earlier = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] += earlier;
    __syncthreads();
  }
  out[first + t] = s[t];
}

// CHECK: largest ({{.*}}, contract proved
//@ requires blockDim.x == 64; ensures (\forall int j = 0 .. 64; out[blockIdx.x] >= in[blockIdx.x * 64 + j]);
__global__ void largest(const int *in, int *out) {
  __shared__ int s[64];
  const int t = threadIdx.x;
  s[t] = in[blockIdx.x * 64 + t];
  for (int d = 32; d > 0; d /= 2) {
    __syncthreads();
    if (t < d)
      s[t] = max(s[t], s[t + d]);
  }
  if (t == 0)
    out[blockIdx.x] = s[0];
}
