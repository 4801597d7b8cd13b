// A raw exposure in JWST's layout, read a frame at a time.
#pragma once

#include "detector.hpp"
#include "fits.hpp"
#include "orientation.hpp"

namespace h2rg {

/// What the user knows better than the header.
struct header_overrides {
  enum class border { automatic, all, none };

  border reference_pixels = border::automatic;
  std::uint32_t channels = 0; ///< 0 if not given
  double group_time = 0;      ///< the same
};

/// Where the frames lie on the detector, along one axis of the file.
struct window {
  std::uint32_t whole = 0, start = 0, size = 0;
};

class ramp_file {
public:
  /// Fails on a header that lacks something or contradicts itself.
  ramp_file(const std::string &path, const header_overrides &overrides);

  const layout &shape() const { return shape_; }
  const pattern &reads() const { return reads_; }
  std::uint32_t integrations() const { return integrations_; }
  const orientation &turned() const { return turned_; }
  const window &across() const { return across_; }
  const window &up() const { return up_; }
  const std::vector<std::string> &description() const { return file_.description(); }

  /// The detector's channels, and the first of them that the frames reach.
  std::uint32_t all_channels() const { return all_channels_; }
  std::uint32_t first_channel() const { return first_channel_; }

  /// As the detector reads them. Each lasts until the next call of either.
  const std::vector<std::uint16_t> &frame(long long number);
  const std::vector<std::uint16_t> &next_frame() { return frame(frames_read_++); }

private:
  long required(const char *keyword, long least, long most, const char *remedy = "") const;
  void read_pattern(const extents &lengths, double group_time);
  void read_windows(header_overrides::border reference_pixels);
  void read_channels(std::uint32_t channels);

  fits_input file_;
  layout shape_;
  pattern reads_;
  orientation turned_;
  window across_, up_;
  std::uint32_t integrations_ = 0, all_channels_ = 0, first_channel_ = 0;
  long long frames_read_ = 0;
  std::vector<std::uint16_t> as_stored_, frame_;
};

} // namespace h2rg
