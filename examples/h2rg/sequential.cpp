// Each loop over a row is one that the compiler vectorises, for the widest instructions that the processor has. A
// frame takes two passes, since the references must be known before the second.
#include "sequential.hpp"

#include <algorithm>
#include <cstring>

#if defined(__x86_64__) && !defined(__CUDACC__)
#define FOR_EACH_LEVEL [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define FOR_EACH_LEVEL
#endif

namespace h2rg {
namespace {

using std::size_t, std::uint16_t, std::uint32_t, std::uint8_t;

FOR_EACH_LEVEL void correct(const layout &shape, const uint16_t *__restrict raw, const uint16_t *__restrict bias,
                            const calibration &known, uint16_t *__restrict frame, uint8_t *__restrict flags) {
  for (uint32_t channel = 0; channel < shape.channels(); ++channel) {
    const size_t begin = shape.channel_start(channel), end = shape.channel_start(channel + 1);
    const linearity curve = known.curves[begin];
    const uint16_t limit = known.saturation[begin], pedestal = known.pedestal;
    for (size_t x = begin; x < end; ++x) {
      flags[x] |= raw[x] > limit ? saturated : 0;
      frame[x] = linearised(raw[x], bias[x], curve, pedestal);
    }
  }
}

FOR_EACH_LEVEL void co_add(size_t width, const uint16_t *__restrict frame, const std::int32_t *__restrict columns,
                           row_drift row, bool starts_group, uint32_t *__restrict group) {
  for (size_t x = 0; x < width; ++x)
    group[x] = (starts_group ? 0 : group[x]) + without_drift(frame[x], columns[x], row);
}

/// A quotient of doubles cuts to the same whole number, and has a vector instruction.
FOR_EACH_LEVEL void average(size_t width, uint32_t frames, uint32_t *group) {
  const uint32_t half = frames / 2;
  for (size_t x = 0; x < width; ++x)
    group[x] = static_cast<std::int32_t>(static_cast<std::int32_t>(group[x] + half) / static_cast<double>(frames));
}

FOR_EACH_LEVEL void find_doubts(size_t width, const uint32_t *__restrict group, const uint32_t *__restrict sums,
                                const uint32_t *__restrict highs, const uint32_t *__restrict lows,
                                const uint32_t *__restrict offsets, uint16_t earlier, screen test,
                                uint8_t *__restrict doubts) {
  for (size_t x = 0; x < width; ++x) {
    const ramp so_far{sums[x], highs[x], lows[x], offsets[x]};
    doubts[x] = test.doubts(so_far, rise(so_far, group[x], earlier)) ? 1 : 0;
  }
}

FOR_EACH_LEVEL void fit(size_t width, const uint32_t *__restrict group, const uint8_t *__restrict flags,
                        const uint32_t *__restrict offsets, uint16_t earlier, uint32_t *__restrict sums,
                        uint32_t *__restrict highs, uint32_t *__restrict lows, uint16_t *__restrict counts) {
  for (size_t x = 0; x < width; ++x) {
    ramp so_far{sums[x], highs[x], lows[x], offsets[x]};
    const std::int32_t added = rise(so_far, group[x], earlier);
    accumulate(so_far, group[x], flags[x] == 0 ? added : 0);
    sums[x] = so_far.sum;
    highs[x] = so_far.high;
    lows[x] = so_far.low;
    counts[x] += flags[x] == 0 ? 1 : 0;
  }
}

FOR_EACH_LEVEL void finish(size_t width, const uint32_t *__restrict highs, const uint32_t *__restrict lows,
                           const uint32_t *__restrict offsets, const uint16_t *__restrict counts, settings with,
                           float *__restrict slopes, uint8_t *__restrict flags) {
  for (size_t x = 0; x < width; ++x) {
    slopes[x] = slope_of(highs[x], lows[x], counts[x], with);
    flags[x] = quality_of(flags[x] != 0, offsets[x], counts[x]);
  }
}

} // namespace

sequential::sequential(const layout &shape, const pattern &reads, const calibration &known)
    : shape_(shape), reads_(reads), known_(known), with_(settings_of(reads, known)), frame_(shape.pixels()),
      counts_(shape.pixels()), column_drifts_(shape.columns.size), row_drifts_(shape.rows.size),
      side_sums_(shape.rows.size), group_(reads.frames > 1 ? shape.pixels() : shape.columns.size),
      sums_(shape.pixels()), highs_(shape.pixels()), lows_(shape.pixels()), offsets_(shape.pixels()),
      doubts_(shape.columns.size), result_(shape.pixels()) {}

void sequential::add_frame(const uint16_t *raw) {
  const size_t width = shape_.columns.size;
  if (frames_seen_ == 0)
    std::fill(result_.quality.begin(), result_.quality.end(), 0);
  for (size_t row = 0; row < shape_.pixels(); row += width)
    correct(shape_, raw + row, &known_.bias[row], known_, &frame_[row], &result_.quality[row]);
  if (reference_count(shape_.rows) != 0)
    measure_columns();
  if (reference_count(shape_.columns) != 0)
    measure_rows();
  const uint32_t place = frames_seen_ % reads_.frames;
  for (uint32_t y = 0; y < shape_.rows.size; ++y)
    add_row(y, frames_seen_ / reads_.frames, place == 0, place + 1 == reads_.frames);
  frames_seen_ = (frames_seen_ + 1) % reads_.length();
}

void sequential::measure_columns() {
  const uint32_t width = shape_.columns.size, references = reference_count(shape_.rows);
  for (uint32_t channel = 0; channel < shape_.channels(); ++channel) {
    const uint32_t begin = shape_.channel_start(channel), end = shape_.channel_start(channel + 1);
    for (uint32_t first = begin; first < begin + 2; ++first) {
      uint32_t sum = 0, count = 0;
      for (uint32_t which = 0; which < references; ++which)
        for (uint32_t x = first; x < end; x += 2, ++count)
          sum += frame_[size_t{reference_at(shape_.rows, which)} * width + x];
      const std::int32_t drift = drift_of(sum, count, with_.pedestal);
      for (uint32_t x = first; x < end; x += 2)
        column_drifts_[x] = drift;
    }
  }
}

void sequential::measure_rows() {
  const uint32_t height = shape_.rows.size, references = reference_count(shape_.columns);
  for (uint32_t y = 0; y < height; ++y) {
    side_sums_[y] = 0;
    for (uint32_t which = 0; which < references; ++which) {
      const uint32_t x = reference_at(shape_.columns, which);
      side_sums_[y] += levelled(frame_[size_t{y} * shape_.columns.size + x], column_drifts_[x]);
    }
  }
  for (uint32_t y = 0; y < height; ++y) {
    const uint32_t begin = y - std::min(y, side_reach), end = std::min(y + side_reach + 1, height);
    uint32_t sum = 0;
    for (uint32_t near = begin; near < end; ++near)
      sum += side_sums_[near];
    row_drifts_[y] = drift_of(sum, (end - begin) * references, with_.pedestal);
  }
}

void sequential::add_row(uint32_t y, uint16_t earlier, bool starts_group, bool ends_group) {
  const size_t width = shape_.columns.size, row = y * width;
  uint32_t *group = &group_[reads_.frames > 1 ? row : 0], *sums = &sums_[row], *offsets = &offsets_[row];
  uint32_t *highs = &highs_[row], *lows = &lows_[row];
  uint8_t *flags = &result_.quality[row];

  co_add(width, &frame_[row], column_drifts_.data(), row_drift_of(row_drifts_[y]), starts_group, group);
  if (!ends_group)
    return;
  if (reads_.frames > 1)
    average(width, reads_.frames, group);
  if (earlier == 0) {
    std::fill_n(sums, width, 0);
    std::fill_n(highs, width, 0);
    std::fill_n(lows, width, 0);
    std::fill_n(offsets, width, 0);
    std::fill_n(&counts_[row], width, 0);
  } else if (earlier >= 2) {
    find_doubts(width, group, sums, highs, lows, offsets, earlier, screen_after(earlier, with_), doubts_.data());
    for (size_t x = 0; x < width; ++x) {
      const void *next = std::memchr(&doubts_[x], 1, width - x);
      if (next == nullptr)
        break;
      x = static_cast<const uint8_t *>(next) - doubts_.data();
      if (ramp so_far{sums[x], highs[x], lows[x], offsets[x]}; flags[x] == 0) {
        remove_hit(so_far, group[x], earlier, with_);
        offsets[x] = so_far.offset;
      }
    }
  }
  fit(width, group, flags, offsets, earlier, sums, highs, lows, &counts_[row]);
  if (earlier + 1U == reads_.groups)
    finish(width, highs, lows, offsets, &counts_[row], with_, &result_.slopes[row], flags);
}

} // namespace h2rg
