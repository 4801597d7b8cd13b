// The three kernels that reduce a batch of raw frames.
//
// The first two find the means of the reference pixels, which they correct for themselves. So the third can take a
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
  USMBuffer<linearity> curves;

  std::int32_t linearised_at(const std::uint16_t *frames, std::size_t frame, std::uint32_t x, std::uint32_t y) const {
    const std::size_t pixel = std::size_t{y} * shape.columns.size + x;
    return linearised(frames[frame * shape.pixels() + pixel], bias.ptr[pixel], curves.ptr[x], with.pedestal);
  }
};

/// For each frame of a batch.
struct reference_means {
  USMBuffer<std::uint16_t> by_column, by_row;
};

/// What a pixel keeps from one batch to the next.
struct carried_state {
  USMBuffer<std::uint32_t> groups, sums, offsets;
  USMBuffer<std::uint64_t> moments;
  USMBuffer<std::uint32_t> tallies; ///< the count of groups, times 256, plus the flags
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
                            const group_sums &sums, const group_sums &counts, USMBuffer<std::uint16_t> means) {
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
  const std::uint16_t mean = count == 0 ? in.with.pedestal : rounded_mean(sum, count);
  for_each_column([&](std::size_t x) { means.ptr[frame * shape.columns.size + x] = mean; });
}

/// Side reference. Each work-item sums one row, and all but those at the group's ends then take a running mean.
inline void measure_sides(const sycl::nd_item<2> &item, const kernel_inputs &in, const std::uint16_t *frames,
                          const group_sums &sums, const reference_means &means) {
  const layout &shape = in.shape;
  const std::size_t frame = item.get_group(0);
  const std::uint32_t own = item.get_local_id(1), height = shape.rows.size;
  const std::uint32_t place = item.get_group(1) * rows_in_group + own, y = place - side_reach;
  const bool is_inside = place >= side_reach && y < height;

  std::uint32_t sum = 0;
  for (std::uint32_t which = 0; which < 2 * reference_border; ++which)
    if (const std::uint32_t x = reference_at(shape.columns, which); is_inside && x < shape.columns.size)
      sum += levelled(in.linearised_at(frames, frame, x, y), means.by_column.ptr[frame * shape.columns.size + x],
                      in.with.pedestal);
  sums[own] = sum;
  sycl::group_barrier(item.get_group());

  if (!is_inside || own < side_reach || own >= side_reach + rows_in_group)
    return;
  sum = 0;
  for (std::uint32_t near = 0; near <= 2 * side_reach; ++near)
    sum += sums[own - side_reach + near];
  const std::uint32_t rows = sycl::min(y, side_reach) + 1 + sycl::min(height - 1 - y, side_reach);
  const std::uint32_t count = rows * reference_count(shape.columns);
  means.by_row.ptr[frame * height + y] = count == 0 ? in.with.pedestal : rounded_mean(sum, count);
}

/// Where a batch lies in its integration.
struct progress {
  std::uint32_t frames;
  std::uint16_t earlier_groups, earlier_in_group;
  bool is_first, is_last;
};

/// A pixel on its way through an integration.
struct pixel_state {
  ramp so_far;
  std::uint32_t group = 0; ///< the sum of the present group's frames
  std::uint32_t count = 0, flags = 0;

  void end_group(std::uint16_t earlier, const settings &with) {
    const std::uint32_t y = rounded_mean(group, with.frames);
    group = 0;
    if ((flags & saturated) != 0)
      return;
    if (earlier >= 2 && may_be_hit(so_far, y, earlier, with) && remove_hit(so_far, y, earlier, with))
      flags |= jump;
    accumulate(so_far, y, earlier);
    ++count;
  }
};

/// Every stage, for one pixel of each frame of a batch.
inline void fit_pixel(std::size_t x, std::size_t y, const kernel_inputs &in, const std::uint16_t *frames,
                      const reference_means &means, progress at, const carried_state &kept, const slope_buffers &out) {
  const std::size_t width = in.shape.columns.size, height = in.shape.rows.size, pixel = y * width + x;
  pixel_state now;
  if (!at.is_first)
    now = {{kept.sums.ptr[pixel], kept.moments.ptr[pixel], kept.offsets.ptr[pixel]},
           kept.groups.ptr[pixel],
           kept.tallies.ptr[pixel] / 256,
           kept.tallies.ptr[pixel] % 256};

  const std::uint16_t bias = in.bias.ptr[pixel], limit = in.saturation.ptr[x], pedestal = in.with.pedestal;
  const linearity curve = in.curves.ptr[x];
  for (std::size_t frame = 0; frame < at.frames; ++frame) {
    const std::uint16_t raw = frames[frame * height * width + pixel];
    now.flags |= raw > limit ? saturated : 0;
    const std::int32_t linear = linearised(raw, bias, curve, pedestal);
    const std::int32_t even = levelled(linear, means.by_column.ptr[frame * width + x], pedestal);
    now.group += levelled(even, means.by_row.ptr[frame * height + y], pedestal);
    if (++at.earlier_in_group == in.with.frames) {
      now.end_group(at.earlier_groups++, in.with);
      at.earlier_in_group = 0;
    }
  }

  if (at.is_last) {
    out.slopes.ptr[pixel] = slope_of(now.so_far.moment, now.count, in.with);
    out.quality.ptr[pixel] = quality_of(now.flags, now.count);
  } else {
    kept.groups.ptr[pixel] = now.group;
    kept.sums.ptr[pixel] = now.so_far.sum;
    kept.offsets.ptr[pixel] = now.so_far.offset;
    kept.moments.ptr[pixel] = now.so_far.moment;
    kept.tallies.ptr[pixel] = now.count * 256 + now.flags;
  }
}

} // namespace h2rg
