// The sum of a whole array of any length: each group adds up its part as a tree, and adds that to the total.
constexpr int group_size = 256;

//@ pure int sum(const int *a, int from, int to) = from < to ? sum(a, from, to - 1) + a[to - 1] : 0;

/*@ requires blockDim.x == group_size && n <= (long)gridDim.x * group_size;
    kernel_ensures *total == \old(*total) + sum(in, 0, n); @*/
__global__ void add_up(const int *in, int *total, int n) {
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
    atomicAdd(total, partial[0]);
}
