// A three-point stencil through a tile with a halo. `in` has two more elements than `out`.
constexpr int tile_size = 128;

/*@ requires blockDim.x == tile_size && n >= 0 && gridDim.x * tile_size >= n;
    kernel_ensures (\forall int i; 0 <= i && i < n; out[i] == in[i] + 2 * in[i + 1] + in[i + 2]); @*/
__global__ void smooth(const int *in, int *out, int n) {
  __shared__ int tile[tile_size + 2];
  const int t = threadIdx.x;
  const int i = blockIdx.x * tile_size + t;
  if (i < n + 2)
    tile[t] = in[i];
  if (t < 2 && i + tile_size < n + 2)
    tile[t + tile_size] = in[i + tile_size];
  __syncthreads();
  if (i < n)
    out[i] = tile[t] + 2 * tile[t + 1] + tile[t + 2];
}
