// Each group adds up its part of an array of any length, as a tree.
constexpr int group_size = 256;

//@ pure int sum(const int *a, int from, int to) = from < to ? sum(a, from, to - 1) + a[to - 1] : 0;

/*@ requires blockDim.x == group_size && n >= 0;
    ensures sums[blockIdx.x] == sum(in, blockIdx.x * group_size, min(n, (int)(blockIdx.x + 1) * group_size)); @*/
__global__ void reduce(const int *in, int *sums, int n) {
  __shared__ int partial[group_size];
  const int t = threadIdx.x;
  const int i = blockIdx.x * group_size + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int stride = group_size / 2; stride > 0; stride /= 2) {
    if (t < stride)
      partial[t] += partial[t + stride];
    __syncthreads();
  }
  if (t == 0)
    sums[blockIdx.x] = partial[0];
}
