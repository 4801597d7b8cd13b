// The three kernels that reduce a batch of raw frames.
//
// The first two find the drift that the reference pixels show, which they correct for themselves. So the third can take a
// pixel through every stage of every frame in registers: it reads each raw value once, and stores no frame.
#pragma once

#include "detector.hpp"

#include <sheath/portable/usm_buffer.hpp>

namespace h2rg {

using sheath::USMBuffer;

/// Consecutive frames of one integration.
struct batch {
  std::uint32_t first, count;
};

/// What the kernels read.
struct kernel_inputs {
  layout shape;
  settings with;
  USMBuffer<std::uint16_t> bias, saturation;
  USMBuffer<std::int16_t> coefficients; ///< a row for each power
  USMBuffer<screen> screens;            ///< by the number of earlier groups

  linearity curve_at(std::size_t x) const {
    const std::size_t width = shape.columns.size;
    const std::int16_t *all = coefficients.ptr;
    return {all[x], all[width + x], all[2 * width + x], all[3 * width + x]};
  }

  std::int32_t linearised_at(const std::uint16_t *frames, std::size_t frame, std::uint32_t x, std::uint32_t y) const {
    const std::size_t pixel = std::size_t{y} * shape.columns.size + x;
    return linearised(frames[frame * shape.pixels() + pixel], bias.ptr[pixel], curve_at(x), with.pedestal);
  }
};

/// What the reference pixels show, for each frame of a batch.
struct drifts {
  USMBuffer<std::int32_t> by_column;
  USMBuffer<row_drift> by_row;
};

/// What a pixel keeps from one batch to the next.
struct carried_state {
  USMBuffer<std::uint32_t> groups; ///< the sum of a group's frames so far, or the bits of a saturated pixel's slope
  USMBuffer<std::uint32_t> sums, highs, lows, offsets;
  USMBuffer<std::uint8_t> quality; ///< 0 until it saturates
};

struct slope_buffers {
  USMBuffer<float> slopes;
  USMBuffer<std::uint8_t> quality;
};

constexpr std::uint32_t reference_items = 64; ///< in a group of the first two kernels
constexpr std::uint32_t rows_in_group = reference_items - 2 * side_reach;

using group_sums = sycl::local_accessor<std::uint32_t>;

/// Top and bottom reference. A group has one channel of one frame, and each work-item columns of one parity.
inline void measure_channel(const sycl::nd_item<2> &item, const kernel_inputs &in, const std::uint16_t *frames,
                            const group_sums &sums, const group_sums &counts, USMBuffer<std::int32_t> by_column) {
  const layout &shape = in.shape;
  const std::size_t frame = item.get_group(0), own = item.get_local_id(1);
  const auto for_each_column = [&](auto visit) {
    for (std::size_t step = own; step < shape.channel_width; step += reference_items)
      if (const std::size_t place = item.get_group(1) * shape.channel_width + step;
          place >= shape.channel_shift && place - shape.channel_shift < shape.columns.size)
        visit(place - shape.channel_shift);
  };

  std::uint32_t sum = 0, count = 0;
  for_each_column([&](std::size_t x) {
    for (std::uint32_t which = 0; which < 2 * reference_border; ++which)
      if (const std::uint32_t y = reference_at(shape.rows, which); y < shape.rows.size) {
        sum += in.linearised_at(frames, frame, x, y);
        ++count;
      }
  });
  sums[own] = sum;
  counts[own] = count;
  sycl::group_barrier(item.get_group());

  sum = count = 0;
  for (std::uint32_t pair = 0; pair < reference_items; pair += 2) {
    const bool is_odd = own % 2 != 0;
    const std::uint32_t even_sum = sums[pair], odd_sum = sums[pair + 1];
    const std::uint32_t even_count = counts[pair], odd_count = counts[pair + 1];
    sum += is_odd ? odd_sum : even_sum;
    count += is_odd ? odd_count : even_count;
  }
  const std::int32_t drift = drift_of(sum, count, in.with.pedestal);
  for_each_column([&](std::size_t x) { by_column.ptr[frame * shape.columns.size + x] = drift; });
}

/// Side reference. Each work-item sums one row, and all but those at the group's ends then take a running mean.
inline void measure_sides(const sycl::nd_item<2> &item, const kernel_inputs &in, const std::uint16_t *frames,
                          const group_sums &sums, const drifts &measured) {
  const layout &shape = in.shape;
  const std::size_t frame = item.get_group(0);
  const std::uint32_t own = item.get_local_id(1), height = shape.rows.size;
  const std::uint32_t place = item.get_group(1) * rows_in_group + own, y = place - side_reach;
  const bool is_inside = place >= side_reach && y < height;

  std::uint32_t sum = 0;
  for (std::uint32_t which = 0; which < 2 * reference_border; ++which)
    if (const std::uint32_t x = reference_at(shape.columns, which); is_inside && x < shape.columns.size)
      sum += levelled(in.linearised_at(frames, frame, x, y), measured.by_column.ptr[frame * shape.columns.size + x]);
  sums[own] = sum;
  sycl::group_barrier(item.get_group());

  if (!is_inside || own < side_reach || own >= side_reach + rows_in_group)
    return;
  sum = 0;
  for (std::uint32_t near = 0; near <= 2 * side_reach; ++near)
    sum += sums[own - side_reach + near];
  const std::uint32_t rows = sycl::min(y, side_reach) + 1 + sycl::min(height - 1 - y, side_reach);
  const std::uint32_t count = rows * reference_count(shape.columns);
  measured.by_row.ptr[frame * height + y] = row_drift_of(drift_of(sum, count, in.with.pedestal));
}

/// Where a batch lies in its integration.
struct progress {
  std::uint32_t frames;
  std::uint16_t earlier_groups, earlier_in_group;
  bool is_first, is_last;
};

/// Cosmic rays and the fit.
inline void add_group(ramp &so_far, std::uint32_t y, std::uint16_t earlier, const kernel_inputs &in) {
  std::int32_t added = rise(so_far, y, earlier);
  if (earlier >= 2 && in.screens.ptr[earlier % most_groups].doubts(so_far, added)) {
    remove_hit(so_far, y, earlier, in.with);
    added = rise(so_far, y, earlier);
  }
  accumulate(so_far, y, added);
}

struct pixel_result {
  float slope = 0;
  std::uint8_t quality = 0;
};

/// Every stage, for one pixel of each frame of a batch. A pixel that saturates sets its result aside, and its ramp then
/// runs on unheeded, so that the usual path has nothing to mask.
inline void fit_pixel(std::size_t x, std::size_t y, const kernel_inputs &in, const std::uint16_t *frames,
                      const drifts &measured, progress at, const carried_state &kept, const slope_buffers &out) {
  const std::size_t width = in.shape.columns.size, height = in.shape.rows.size, pixel = y * width + x;
  ramp so_far;
  std::uint32_t group = 0; // the sum of the present group's frames
  pixel_result aside;
  std::uint16_t limit = in.saturation.ptr[x];
  if (!at.is_first) {
    so_far = {kept.sums.ptr[pixel], kept.highs.ptr[pixel], kept.lows.ptr[pixel], kept.offsets.ptr[pixel]};
    group = kept.groups.ptr[pixel];
    aside = {sycl::bit_cast<float>(group), kept.quality.ptr[pixel]};
    limit = aside.quality == 0 ? limit : UINT16_MAX;
  }
  const auto result_so_far = [&](bool is_saturated) {
    return pixel_result{slope_of(so_far.high, so_far.low, at.earlier_groups, in.with),
                        quality_of(is_saturated, so_far.offset, at.earlier_groups)};
  };

  const std::uint16_t bias = in.bias.ptr[pixel];
  const linearity curve = in.curve_at(x);
  for (std::size_t frame = 0; frame < at.frames; ++frame) {
    const std::uint16_t raw = frames[frame * height * width + pixel];
    if (raw > limit) {
      aside = result_so_far(true);
      limit = UINT16_MAX;
    }
    group += without_drift(linearised(raw, bias, curve, in.with.pedestal), measured.by_column.ptr[frame * width + x],
                           measured.by_row.ptr[frame * height + y]);
    if (++at.earlier_in_group == in.with.frames) {
      add_group(so_far, rounded_mean(group, in.with.frames), at.earlier_groups++, in);
      group = at.earlier_in_group = 0;
    }
  }

  if (at.is_last) {
    const pixel_result whole = result_so_far(false);
    out.slopes.ptr[pixel] = aside.quality == 0 ? whole.slope : aside.slope;
    out.quality.ptr[pixel] = aside.quality == 0 ? whole.quality : aside.quality;
  } else {
    kept.groups.ptr[pixel] = aside.quality == 0 ? group : sycl::bit_cast<std::uint32_t>(aside.slope);
    kept.sums.ptr[pixel] = so_far.sum;
    kept.highs.ptr[pixel] = so_far.high;
    kept.lows.ptr[pixel] = so_far.low;
    kept.offsets.ptr[pixel] = so_far.offset;
    kept.quality.ptr[pixel] = aside.quality;
  }
}

} // namespace h2rg
