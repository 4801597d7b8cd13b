// The product of integer matrices of any sizes, through tiles: `a` is m by k, `b` is k by n, and `c` is m by n.
constexpr int tile_size = 16;

/*@ pure int dot(const int *a, const int *b, int k, int n, int row, int column, int count) =
      count > 0 ? dot(a, b, k, n, row, column, count - 1) + a[row * k + count - 1] * b[(count - 1) * n + column] : 0; @*/

/*@ requires blockDim.x == tile_size && blockDim.y == tile_size && m > 0 && n > 0 && k > 0;
    requires gridDim.x * tile_size >= n && gridDim.y * tile_size >= m;
    kernel_ensures (\forall int i = 0 .. m, j = 0 .. n; c[i * n + j] == dot(a, b, k, n, i, j, k)); @*/
__global__ void multiply(const int *a, const int *b, int *c, int m, int n, int k) {
  __shared__ int a_tile[tile_size][tile_size], b_tile[tile_size][tile_size];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * tile_size + y, column = blockIdx.x * tile_size + x;
  int total = 0;
  //@ loop_invariant row < m && column < n ==> total == dot(a, b, k, n, row, column, min(start, k));
  for (int start = 0; start < k; start += tile_size) {
    a_tile[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
    b_tile[y][x] = start + y < k && column < n ? b[(start + y) * n + column] : 0;
    __syncthreads();
    for (int i = 0; i < tile_size; ++i)
      total += a_tile[y][i] * b_tile[i][x];
    __syncthreads();
  }
  if (row < m && column < n)
    c[row * n + column] = total;
}
