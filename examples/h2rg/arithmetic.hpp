// What each stage does to one pixel. The SYCL kernels and both baselines share it.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define H2RG_SHARED __host__ __device__ inline
#else
#define H2RG_SHARED inline
#endif

namespace h2rg {

/// The bits of JWST's data quality that concern a pixel's own ramp.
enum flag : std::uint8_t { do_not_use = 1, saturated = 2, jump = 4 };

/// The side reference is a mean over this many rows on either side of a row, and the row itself.
constexpr std::uint32_t side_reach = 4;

/// A channel's polynomial. The default changes nothing.
struct alignas(8) linearity {
  std::int16_t c1 = 8192, c2 = 0, c3 = 0, c4 = 0;
};

/// What is the same for every pixel.
struct settings {
  std::uint16_t pedestal;      ///< the level of a pixel without light, once it is corrected
  std::uint16_t frames;        ///< in a group
  std::uint32_t noise_squared; ///< of one read
  std::uint32_t most_offset;   ///< keeps a ramp's sum and rises within 32 bits; no real ramp comes near it
  float group_time;            ///< in seconds
};

/// The groups that a pixel has accumulated. All but `low` and `offset` are signed numbers, kept modulo 2^32.
///
/// The moment 2 Sxy - (N + 1) Sy is all that the fit needs of Sxy. It is 65536 `high` + `low`, because vectors and
/// small GPUs are slow at 64 bits.
struct ramp {
  std::uint32_t sum = 0; ///< Sy
  std::uint32_t high = 0, low = 0;
  std::uint32_t offset = 0; ///< what cosmic rays have added
};

H2RG_SHARED std::int32_t as_signed(std::uint32_t bits) { return static_cast<std::int32_t>(bits); }

/// The value as a frame of 16 bits holds it.
H2RG_SHARED std::int32_t stored(std::int32_t value) {
  const std::int32_t positive = value < 0 ? 0 : value;
  return positive > 65535 ? 65535 : positive;
}

H2RG_SHARED std::uint32_t rounded_mean(std::uint32_t sum, std::uint32_t count) {
  return count > 1 ? (sum + count / 2) / count : sum;
}

/// Super-bias and non-linearity. No product reaches 2^31, so 32 bits give what 64 would.
H2RG_SHARED std::int32_t linearised(std::uint16_t raw, std::uint16_t bias, linearity curve, std::uint16_t pedestal) {
  const std::int32_t x = raw - bias;
  const std::int32_t p2 = ((x >> 1) * x) >> 16, p3 = (p2 * x) >> 16, p4 = (p3 * x) >> 16;
  return stored(pedestal + ((curve.c1 * x) >> 13) + ((curve.c2 * p2) >> 17) + ((curve.c3 * p3) >> 21) +
                ((curve.c4 * p4) >> 19));
}

/// How far the mean of some reference pixels lies above the pedestal.
H2RG_SHARED std::int32_t drift_of(std::uint32_t sum, std::uint32_t count, std::uint16_t pedestal) {
  return count == 0 ? 0 : static_cast<std::uint16_t>(rounded_mean(sum, count)) - pedestal;
}

H2RG_SHARED std::int32_t levelled(std::uint32_t value, std::int32_t drift) { return stored(as_signed(value - drift)); }

/// A row's drift, and what it leaves of the range of 16 bits.
struct alignas(16) row_drift {
  std::int32_t drift, least, most;
};

H2RG_SHARED row_drift row_drift_of(std::int32_t drift) { return {drift, levelled(0, drift), levelled(65535, drift)}; }

/// The same as `levelled` by the column and then by the row, with one clamp for both.
H2RG_SHARED std::int32_t without_drift(std::uint32_t value, std::int32_t column, const row_drift &row) {
  const std::int32_t level = as_signed(value - column - row.drift), high = level < row.least ? row.least : level;
  return high > row.most ? row.most : high;
}

/// What group `y` adds to the moment of a ramp that holds `earlier` groups.
H2RG_SHARED std::int32_t rise(const ramp &so_far, std::uint32_t y, std::uint16_t earlier) {
  return as_signed(earlier * (y - so_far.offset) - so_far.sum);
}

/// A quick test for cosmic rays, without a division, that every hit meets. Its margins cover the exact test's
/// truncations, which move the limit by less than 7, and its own rounding.
struct alignas(16) screen {
  float rise_weight, margin, moment_weight, noise;

  H2RG_SHARED bool doubts(const ramp &so_far, std::int32_t rise) const {
    const float moment = static_cast<float>(as_signed(so_far.high)) * 65536 + static_cast<float>(as_signed(so_far.low));
    const float excess = static_cast<float>(rise) * rise_weight + margin - moment;
    return excess * __builtin_fabsf(excess) > moment_weight * __builtin_fabsf(moment) + noise;
  }
};

/// For a ramp that holds `earlier` groups, at least 2.
H2RG_SHARED screen screen_after(std::uint16_t earlier, const settings &with) {
  const float n = earlier, scale = n * (n - 1) / 3; // the moment is so many times its share of the prediction
  const float sigmas_squared = 35.6F;
  return {(n - 1) / 3, 8 * scale, 2 * sigmas_squared * scale,
          sigmas_squared * scale * scale * static_cast<float>(with.noise_squared)};
}

/// The rise over all `earlier` groups that the fit so far gives. Only the longest ramps need 64 bits for it.
H2RG_SHARED std::int32_t fitted_span(const ramp &so_far, std::uint16_t earlier) {
  if (so_far.high + (so_far.low >> 16) + 4096 < 8192)
    return as_signed(6 * ((so_far.high << 16) + so_far.low)) / earlier / (earlier - 1);
  const std::int64_t moment = std::int64_t{as_signed(so_far.high)} * 65536 + so_far.low;
  return static_cast<std::int32_t>(6 * moment / earlier / (earlier - 1));
}

/// Cosmic rays. If `y` lies more than six sigma above the ramp's prediction, the offset grows until it lies on it.
H2RG_SHARED void remove_hit(ramp &so_far, std::uint32_t y, std::uint16_t earlier, const settings &with) {
  const std::int32_t b = fitted_span(so_far, earlier);
  const std::int32_t excess = as_signed(y - so_far.offset - as_signed(so_far.sum) / earlier - b / 2);
  // excess > 6 isqrt(v) exactly if ceil(excess / 6) squared > v, and v is less than 60000 squared.
  const std::uint32_t root = (static_cast<std::uint32_t>(excess < 0 ? 0 : excess < 360000 ? excess : 360000) + 5) / 6;
  const std::uint32_t size = b < 0 ? 0 - static_cast<std::uint32_t>(b) : b;
  const std::uint32_t offset = so_far.offset + (root * root > size + with.noise_squared ? excess : 0);
  so_far.offset = offset < with.most_offset ? offset : with.most_offset;
}

/// The progressive fit. Once a pixel is saturated its rise must be 0, and its sum means nothing.
H2RG_SHARED void accumulate(ramp &so_far, std::uint32_t y, std::int32_t rise) {
  so_far.sum += y - so_far.offset;
  so_far.high += rise >> 16;
  so_far.low += rise & 0xffff;
}

/// In DN a second, for a ramp of `count` groups.
H2RG_SHARED float slope_of(std::uint32_t high, std::uint32_t low, std::uint16_t count, const settings &with) {
  // Cut at bit 21, six times either part of the moment is exact, so that only their sum is rounded.
  const auto upper = static_cast<float>(as_signed(high + (low >> 16)) >> 5);
  const auto lower = static_cast<float>(as_signed(((high << 16) + low) & 0x1fffff));
  const float spread = static_cast<float>(count) * static_cast<float>(as_signed(std::uint32_t{count} * count - 1));
  const float slope = (upper * (6 * 0x1p21F) + lower * 6) / (spread * with.group_time);
  return count < 2 ? __builtin_nanf("") : slope;
}

H2RG_SHARED std::uint8_t quality_of(bool is_saturated, std::uint32_t offset, std::uint16_t count) {
  return static_cast<std::uint8_t>((count < 2 ? do_not_use : 0) | (is_saturated ? saturated : 0) |
                                   (offset != 0 ? jump : 0));
}

} // namespace h2rg
