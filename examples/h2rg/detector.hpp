// All that must be known of a detector and its read-out to reduce its frames.
#pragma once

#include "arithmetic.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

namespace h2rg {

constexpr std::uint32_t longest_side = 16384;
constexpr std::uint32_t most_groups = 16384;
constexpr std::uint32_t most_frames_in_group = 4096;
constexpr std::uint32_t most_read_noise = 32767;

constexpr std::uint32_t reference_border = 4;
constexpr std::uint32_t usual_channel_width = 64;
constexpr std::uint16_t usual_pedestal = 500;
constexpr std::uint16_t usual_saturation = 60000;
constexpr std::uint32_t usual_read_noise = 10;

/// A frame's columns, or its rows. Some at each end may be reference pixels.
struct axis {
  std::uint32_t size = 0, leading = 0, trailing = 0;
};

H2RG_SHARED std::uint32_t reference_count(const axis &along) { return along.leading + along.trailing; }

/// The position of reference column or row number `which`.
H2RG_SHARED std::uint32_t reference_at(const axis &along, std::uint32_t which) {
  return which < along.leading ? which : along.size - reference_count(along) + which;
}

inline bool is_reference(const axis &along, std::uint32_t at) {
  return at < along.leading || at >= along.size - along.trailing;
}

/// The part of a detector's axis of `whole` pixels that has `size` of them, from `start` on.
inline axis part_of_axis(std::uint32_t whole, std::uint32_t start, std::uint32_t size) {
  const auto in_border = [](std::uint32_t gap, std::uint32_t room) {
    return std::min(gap < reference_border ? reference_border - gap : 0, room);
  };
  const std::uint32_t leading = in_border(start, size);
  return {size, leading, in_border(whole - start - size, size - leading)};
}

/// A frame as the detector reads it: each channel is a stripe of columns.
struct layout {
  axis columns, rows;
  std::uint32_t channel_width = usual_channel_width;
  std::uint32_t channel_shift = 0; ///< how many columns of its first channel lie before the frame

  std::size_t pixels() const { return std::size_t{columns.size} * rows.size; }
  std::uint32_t channels() const { return (channel_shift + columns.size + channel_width - 1) / channel_width; }

  /// The first column that the frame has of one of those, or else its width.
  std::uint32_t channel_start(std::uint32_t channel) const {
    return std::clamp(channel * channel_width, channel_shift, channel_shift + columns.size) - channel_shift;
  }
};

/// How an integration is read.
struct pattern {
  std::uint32_t groups = 5;
  std::uint32_t frames = 1; ///< in a group, which are still to be averaged
  float group_time = 1;

  std::uint32_t length() const { return groups * frames; }
};

struct calibration {
  std::vector<std::uint16_t> bias;       ///< by pixel
  std::vector<linearity> curves;         ///< by column, the same throughout a channel
  std::vector<std::uint16_t> saturation; ///< likewise: the highest raw value that counts
  std::uint16_t pedestal = usual_pedestal;
  std::uint32_t read_noise = usual_read_noise;
};

inline settings settings_of(const pattern &reads, const calibration &known) {
  return {known.pedestal, static_cast<std::uint16_t>(reads.frames), known.read_noise * known.read_noise,
          std::min(INT32_MAX / reads.groups - 65535, 1U << 27), reads.group_time};
}

/// What an integration gives, by pixel.
struct slope_image {
  explicit slope_image(std::size_t pixels) : slopes(pixels), quality(pixels) {}

  bool has_bits_of(const slope_image &other) const {
    return quality == other.quality &&
           std::memcmp(slopes.data(), other.slopes.data(), slopes.size() * sizeof(float)) == 0;
  }

  std::vector<float> slopes;
  std::vector<std::uint8_t> quality;
};

} // namespace h2rg
