// Each group makes the inclusive prefix sums of its part of an array of any length, as Hillis and Steele do.
constexpr int group_size = 128;

//@ pure int sum(const int *a, int from, int to) = from < to ? sum(a, from, to - 1) + a[to - 1] : 0;

/*@ requires blockDim.x == group_size;
    ensures \gtid < n ==> out[\gtid] == sum(in, blockIdx.x * group_size, \gtid + 1); @*/
__global__ void scan(const int *in, int *out, int n) {
  __shared__ int partial[group_size];
  const int t = threadIdx.x;
  const int i = blockIdx.x * group_size + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int distance = 1; distance < group_size; distance *= 2) {
    const int earlier = t >= distance ? partial[t - distance] : 0;
    __syncthreads();
    partial[t] += earlier;
    __syncthreads();
  }
  if (i < n)
    out[i] = partial[t];
}
