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
  std::uint32_t most_offset;   ///< keeps a ramp's sum within 32 bits; no real ramp comes near it
  float group_time;            ///< in seconds
};

/// The groups that a pixel has accumulated. The sums are signed numbers, kept modulo their width.
struct ramp {
  std::uint32_t sum = 0;    ///< Sy
  std::uint64_t moment = 0; ///< 2 Sxy - (N + 1) Sy, which is all that the fit needs of Sxy
  std::uint32_t offset = 0; ///< what cosmic rays have added
};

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

/// A stored value, less the drift that reference pixels with this mean show.
H2RG_SHARED std::int32_t levelled(std::int32_t value, std::uint16_t mean, std::uint16_t pedestal) {
  return stored(value + (pedestal - mean));
}

/// Whether group `y` needs the exact test. It has no division, and is true of every hit: the exact test's truncations
/// move its limit by less than 8, and rounding here by less than 1 while the offset is small. `earlier` counts the
/// groups that the ramp holds, which are at least 2.
H2RG_SHARED bool may_be_hit(const ramp &so_far, std::uint32_t y, std::uint16_t earlier, const settings &with) {
  const float n = earlier, pairs = n * (n - 1); // both sides are scaled by `pairs`
  const auto moment = static_cast<float>(static_cast<std::int64_t>(so_far.moment));
  const auto sum = static_cast<float>(static_cast<std::int32_t>(so_far.sum));
  const auto value = static_cast<float>(static_cast<std::int32_t>(y - so_far.offset + 9));
  const float excess = value * pairs - sum * (n - 1) - 3 * moment;
  const float noise = 36 * pairs * pairs * (static_cast<float>(with.noise_squared) - 1);
  const bool is_high = excess * __builtin_fabsf(excess) > 216 * pairs * __builtin_fabsf(moment) + noise;
  return static_cast<bool>(static_cast<int>(is_high) | static_cast<int>(so_far.offset > (1U << 19)));
}

/// Cosmic rays. If `y` lies more than six sigma above the ramp's prediction, the offset grows until it lies on it.
H2RG_SHARED bool remove_hit(ramp &so_far, std::uint32_t y, std::uint16_t earlier, const settings &with) {
  const std::int64_t b = static_cast<std::int64_t>(6 * so_far.moment) / (std::int64_t{earlier} * (earlier - 1));
  const std::int64_t prediction = static_cast<std::int32_t>(so_far.sum) / earlier + b / 2;
  const std::int64_t excess = static_cast<std::int32_t>(y - so_far.offset) - prediction;
  if (excess <= 0)
    return false;
  // excess > 6 isqrt(v) exactly if ceil(excess / 6) squared > v.
  const std::uint64_t root = (static_cast<std::uint64_t>(excess) + 5) / 6;
  const std::uint64_t size = b < 0 ? 0 - static_cast<std::uint64_t>(b) : static_cast<std::uint64_t>(b);
  if (root * root <= size + with.noise_squared)
    return false;
  const std::uint64_t offset = so_far.offset + static_cast<std::uint64_t>(excess);
  so_far.offset = offset < with.most_offset ? static_cast<std::uint32_t>(offset) : with.most_offset;
  return true;
}

/// The progressive fit.
H2RG_SHARED void accumulate(ramp &so_far, std::uint32_t y, std::uint16_t earlier) {
  const auto value = static_cast<std::int32_t>(y - so_far.offset);
  so_far.moment += static_cast<std::uint64_t>(std::int64_t{earlier} * value - static_cast<std::int32_t>(so_far.sum));
  so_far.sum += static_cast<std::uint32_t>(value);
}

/// In DN a second, for a ramp of `count` groups.
H2RG_SHARED float slope_of(std::uint64_t moment, std::uint16_t count, const settings &with) {
  const std::uint32_t n = count;
  const auto spread = static_cast<float>(static_cast<std::int64_t>(std::uint64_t{n} * (n * n - 1)));
  const float slope = static_cast<float>(static_cast<std::int64_t>(6 * moment)) / (spread * with.group_time);
  return count < 2 ? __builtin_nanf("") : slope;
}

H2RG_SHARED std::uint8_t quality_of(std::uint32_t flags, std::uint16_t count) {
  return static_cast<std::uint8_t>(count < 2 ? flags | do_not_use : flags);
}

} // namespace h2rg
