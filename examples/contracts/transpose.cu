// Transposes a matrix of any size through tiles, so that both the reads and the writes are coalesced.
constexpr int tile_size = 16;

/*@ requires blockDim.x == tile_size && blockDim.y == tile_size && rows > 0 && columns > 0;
    requires gridDim.x * tile_size >= columns && gridDim.y * tile_size >= rows;
    kernel_ensures (\forall int r = 0 .. rows, c = 0 .. columns; out[c * rows + r] == in[r * columns + c]); @*/
__global__ void transpose(const float *in, float *out, int rows, int columns) {
  __shared__ float tile[tile_size][tile_size + 1];
  const int left = blockIdx.x * tile_size, top = blockIdx.y * tile_size;
  const int x = threadIdx.x, y = threadIdx.y;
  if (top + y < rows && left + x < columns)
    tile[y][x] = in[(top + y) * columns + left + x];
  __syncthreads();
  if (left + y < columns && top + x < rows)
    out[(left + y) * rows + top + x] = tile[x][y];
}
