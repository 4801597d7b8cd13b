// Vector addition, for any length and any launch that has enough threads.

/*@ requires n >= 0 && gridDim.x * blockDim.x >= n;
    kernel_ensures (\forall int i; 0 <= i && i < n; sum[i] == a[i] + b[i]); @*/
__global__ void add(const float *a, const float *b, float *sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    sum[i] = a[i] + b[i];
}
