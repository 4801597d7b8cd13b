// The baseline's kernels. A thread has four neighbouring pixels, so that each access is one wide load or store.
#pragma once

#include "../detector.hpp"

namespace h2rg {

template <class T>
struct alignas(4 * sizeof(T)) quad {
  T at[4];
};

using bytes = quad<std::uint8_t>;
using shorts = quad<std::uint16_t>;
using words = quad<std::uint32_t>;
using drifts = quad<std::int32_t>;

constexpr unsigned block_size = 256;
constexpr unsigned band_rows = 4; ///< of a block that subtracts the references

__device__ inline unsigned own_quad() { return blockIdx.x * block_size + threadIdx.x; }

/// Saturation, super-bias and non-linearity. A row of blocks has a row of pixels.
__global__ void correct(unsigned row_quads, const shorts *__restrict__ raw, const shorts *__restrict__ biases,
                        const linearity *__restrict__ curves, const std::uint16_t *__restrict__ limits,
                        std::uint16_t pedestal, shorts *__restrict__ frame, bytes *__restrict__ marks) {
  if (own_quad() >= row_quads)
    return;
  const unsigned place = blockIdx.y * row_quads + own_quad(), channel = own_quad() / (usual_channel_width / 4);
  const shorts given = raw[place], bias = biases[place];
  const linearity curve = curves[channel];
  const std::uint16_t limit = limits[channel];
  shorts linear;
  bytes marked;
  for (int each = 0; each < 4; ++each) {
    marked.at[each] = given.at[each] > limit ? saturated : 0;
    linear.at[each] = linearised(given.at[each], bias.at[each], curve, pedestal);
  }
  frame[place] = linear;
  marks[place] = marked;
}

/// Top and bottom reference. A block has a channel, and a thread a column.
__global__ void measure_channels(unsigned width, unsigned height, const std::uint16_t *__restrict__ frame,
                                 std::uint16_t pedestal, std::int32_t *__restrict__ by_column) {
  __shared__ unsigned sums[usual_channel_width];
  const unsigned x = blockIdx.x * usual_channel_width + threadIdx.x;
  unsigned sum = 0;
  for (unsigned row = 0; row < reference_border; ++row)
    sum += frame[row * width + x] + frame[(height - 1 - row) * width + x];
  sums[threadIdx.x] = sum;
  __syncthreads();
  sum = 0;
  for (unsigned pair = 0; pair < usual_channel_width; pair += 2)
    sum += sums[pair + threadIdx.x % 2];
  by_column[x] = drift_of(sum, reference_border * usual_channel_width, pedestal);
}

/// Finds the side reference of a band of rows, and subtracts both references in one pass.
__global__ void subtract_references(unsigned row_quads, unsigned height, const shorts *__restrict__ frame,
                                    const drifts *__restrict__ by_column, std::uint16_t pedestal,
                                    shorts *__restrict__ level) {
  __shared__ unsigned sums[2 * (band_rows + 2 * side_reach)];
  const unsigned first = blockIdx.y * band_rows;
  if (threadIdx.x < 2 * (band_rows + 2 * side_reach)) {
    const unsigned y = first + threadIdx.x / 2 - side_reach, side = threadIdx.x % 2 == 0 ? 0 : row_quads - 1;
    unsigned sum = 0;
    if (y < height) {
      const shorts values = frame[y * row_quads + side];
      const drifts columns = by_column[side];
      for (int each = 0; each < 4; ++each)
        sum += levelled(values.at[each], columns.at[each]);
    }
    sums[threadIdx.x] = sum;
  }
  __shared__ std::int32_t by_row[band_rows];
  __syncthreads();
  if (threadIdx.x < band_rows) {
    const unsigned y = first + threadIdx.x;
    unsigned sum = 0;
    for (unsigned near = 0; near < 2 * (2 * side_reach + 1); ++near)
      sum += sums[2 * threadIdx.x + near];
    const unsigned rows = min(y, side_reach) + 1 + min(height - 1 - y, side_reach);
    by_row[threadIdx.x] = drift_of(sum, 2 * reference_border * rows, pedestal);
  }
  __syncthreads();
  if (own_quad() >= row_quads)
    return;
  const drifts columns = by_column[own_quad()];
  for (unsigned row = 0; row < band_rows; ++row) {
    const unsigned place = (first + row) * row_quads + own_quad();
    shorts values = frame[place];
    for (int each = 0; each < 4; ++each)
      values.at[each] = without_drift(values.at[each], columns.at[each], row_drift_of(by_row[row]));
    level[place] = values;
  }
}

/// After the last frame of a group, the frame and its marks stand for the group. Marks ride in the sums' top bits.
__global__ void co_add(unsigned quads, bool is_first, bool is_last, unsigned frames, shorts *__restrict__ frame,
                       bytes *__restrict__ marks, words *__restrict__ group) {
  const unsigned place = own_quad();
  if (place >= quads)
    return;
  shorts values = frame[place];
  bytes marked = marks[place];
  words sums{};
  if (!is_first)
    sums = group[place];
  for (int each = 0; each < 4; ++each)
    sums.at[each] = (sums.at[each] + values.at[each]) | unsigned{marked.at[each]} << 28;
  if (!is_last) {
    group[place] = sums;
    return;
  }
  for (int each = 0; each < 4; ++each) {
    values.at[each] = rounded_mean(sums.at[each] % (1U << 28), frames);
    marked.at[each] = sums.at[each] >> 28;
  }
  frame[place] = values;
  marks[place] = marked;
}

/// It writes only where there may be a hit.
__global__ void find_cosmic_rays(unsigned quads, std::uint16_t earlier, screen test, settings with,
                                 const shorts *__restrict__ group, const words *__restrict__ sums,
                                 const words *__restrict__ highs, const words *__restrict__ lows,
                                 const bytes *__restrict__ flags, const bytes *__restrict__ marks,
                                 words *__restrict__ offsets) {
  const unsigned place = own_quad();
  if (place >= quads || earlier < 2)
    return;
  const shorts values = group[place];
  const words sum = sums[place], high = highs[place], low = lows[place], offset = offsets[place];
#pragma unroll
  for (int each = 0; each < 4; ++each) {
    ramp so_far{sum.at[each], high.at[each], low.at[each], offset.at[each]};
    if (test.doubts(so_far, rise(so_far, values.at[each], earlier)) &&
        (flags[place].at[each] | marks[place].at[each]) == 0) {
      remove_hit(so_far, values.at[each], earlier, with);
      offsets[place].at[each] = so_far.offset;
    }
  }
}

__global__ void fit(unsigned quads, std::uint16_t earlier, const shorts *__restrict__ group,
                    const bytes *__restrict__ marks, words *__restrict__ offsets, words *__restrict__ sums,
                    words *__restrict__ highs, words *__restrict__ lows, shorts *__restrict__ counts,
                    bytes *__restrict__ flags) {
  const unsigned place = own_quad();
  if (place >= quads)
    return;
  const shorts values = group[place];
  const bytes marked = marks[place];
  words sum{}, high{}, low{}, offset{};
  shorts count{};
  bytes flagged{};
  if (earlier == 0) {
    offsets[place] = offset;
  } else {
    sum = sums[place];
    high = highs[place];
    low = lows[place];
    offset = offsets[place];
    count = counts[place];
    flagged = flags[place];
  }
  for (int each = 0; each < 4; ++each) {
    flagged.at[each] |= marked.at[each];
    if (flagged.at[each] != 0)
      continue;
    ramp so_far{sum.at[each], high.at[each], low.at[each], offset.at[each]};
    accumulate(so_far, values.at[each], rise(so_far, values.at[each], earlier));
    sum.at[each] = so_far.sum;
    high.at[each] = so_far.high;
    low.at[each] = so_far.low;
    ++count.at[each];
  }
  sums[place] = sum;
  highs[place] = high;
  lows[place] = low;
  counts[place] = count;
  flags[place] = flagged;
}

__global__ void find_slopes(unsigned quads, settings with, const words *__restrict__ highs,
                            const words *__restrict__ lows, const words *__restrict__ offsets,
                            const shorts *__restrict__ counts, const bytes *__restrict__ flags,
                            quad<float> *__restrict__ slopes, bytes *__restrict__ quality) {
  const unsigned place = own_quad();
  if (place >= quads)
    return;
  const words high = highs[place], low = lows[place], offset = offsets[place];
  const shorts count = counts[place];
  bytes flagged = flags[place];
  quad<float> slope;
  for (int each = 0; each < 4; ++each) {
    slope.at[each] = slope_of(high.at[each], low.at[each], count.at[each], with);
    flagged.at[each] = quality_of(flagged.at[each] != 0, offset.at[each], count.at[each]);
  }
  slopes[place] = slope;
  quality[place] = flagged;
}

} // namespace h2rg
