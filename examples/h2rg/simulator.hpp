// Raw frames of a star field whose truth is known.
#pragma once

#include "detector.hpp"

namespace h2rg {

constexpr double usual_frame_time = 1.45408;

struct scene {
  std::uint32_t width = 2048, height = 2048;
  std::uint32_t channel_width = usual_channel_width;
  std::uint32_t groups = 5, frames = 1, dropped = 0;
  double frame_time = usual_frame_time;
  double stars = 200;         ///< in a million pixels
  double cosmic_rays = 0.002; ///< the share of pixels that are hit in an integration
  std::uint32_t read_noise = usual_read_noise;
  std::uint32_t seed = 1;
};

class simulator {
public:
  explicit simulator(const scene &wanted);

  const layout &shape() const { return shape_; }
  const pattern &reads() const { return reads_; }

  /// What undoes the detector's bias and non-linearity.
  const calibration &known() const { return known_; }

  /// The true slope of each pixel, in DN a second.
  const std::vector<float> &rates() const { return rates_; }

  /// The frames of one integration after another. Each lasts until the next call.
  const std::vector<std::uint16_t> &next_frame();

  /// For each pixel, the group (from 1) of the present integration in which a cosmic ray first shows, or 0.
  const std::vector<std::uint16_t> &hit_groups() const { return hit_groups_; }

private:
  std::uint64_t random_bits();
  double uniform();
  float normal();

  void make_detector();
  void add_star(double x, double y, double peak);
  void add_cosmic_rays(std::uint16_t group);
  void read_row(std::uint32_t y, float seconds, const std::vector<float> &column_drift, float row_drift);

  scene scene_;
  layout shape_;
  pattern reads_;
  calibration known_;
  std::uint64_t state_;
  std::uint32_t frames_made_ = 0;
  std::vector<float> normals_, rates_, charges_;
  std::vector<std::uint16_t> frame_, hit_groups_;
};

} // namespace h2rg
