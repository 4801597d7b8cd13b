#include "simulator.hpp"

#include <algorithm>
#include <cmath>

namespace h2rg {
namespace {

// Levels are in DN, with a gain of one electron.
constexpr float sky_rate = 10;
constexpr double faintest_star = 15, brightest_star = 40000; // at the peak, in a second
constexpr double star_width = 1.3;                           // sigma, in pixels
constexpr double weakest_ray = 100, strongest_ray = 10000;
constexpr float mean_bias = 12000, channel_bias = 500, pixel_bias = 300;
constexpr float channel_drift = 30, row_drift_step = 1;

/// Equally likely values of a standard normal variable, one for each 16 bits.
std::vector<float> normal_quantiles() {
  std::vector<float> values(1 << 16);
  double x = 0;
  for (std::size_t half = values.size() / 2, each = 0; each < half; ++each) {
    for (int step = 0; step < 3; ++step) // Newton's, from the quantile before
      x -= (std::erf(x / std::sqrt(2.0)) - (each + 0.5) / half) * std::exp(x * x / 2) * std::sqrt(M_PI / 2);
    values[half + each] = static_cast<float>(x);
    values[half - 1 - each] = static_cast<float>(-x);
  }
  return values;
}

/// The signal above the bias that `linearised` takes to this charge.
float response(float charge, linearity curve) {
  const float linear = curve.c1 * 0x1p-13F, square = curve.c2 * 0x1p-34F;
  return 2 * charge / (linear + std::sqrt(linear * linear + 4 * square * charge));
}

} // namespace

simulator::simulator(const scene &wanted)
    : scene_(wanted), shape_{part_of_axis(wanted.width, 0, wanted.width), part_of_axis(wanted.height, 0, wanted.height),
                             wanted.channel_width},
      reads_{wanted.groups, wanted.frames, static_cast<float>((wanted.frames + wanted.dropped) * wanted.frame_time)},
      state_(wanted.seed), normals_(normal_quantiles()), rates_(shape_.pixels(), sky_rate), charges_(shape_.pixels()),
      frame_(shape_.pixels()), hit_groups_(shape_.pixels()) {
  make_detector();
  for (long star = std::lround(wanted.stars * shape_.pixels() / 1e6); star > 0; --star) {
    const double x = uniform() * wanted.width, y = uniform() * wanted.height, rank = uniform();
    add_star(x, y, faintest_star * std::pow(brightest_star / faintest_star, rank * rank));
  }
  for (std::uint32_t y = 0; y < wanted.height; ++y)
    for (std::uint32_t x = 0; x < wanted.width; ++x)
      if (is_reference(shape_.columns, x) || is_reference(shape_.rows, y))
        rates_[std::size_t{y} * wanted.width + x] = 0;
}

/// SplitMix64.
std::uint64_t simulator::random_bits() {
  std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

double simulator::uniform() { return static_cast<double>(random_bits() >> 11) * 0x1p-53; }

float simulator::normal() { return normals_[random_bits() & 0xffff]; }

void simulator::make_detector() {
  std::vector<float> levels;
  for (std::uint32_t channel = 0; channel < shape_.channels(); ++channel) {
    const linearity curve{static_cast<std::int16_t>(8192 + 100 * uniform()),
                          static_cast<std::int16_t>(15000 + 15000 * uniform())};
    const std::size_t end = std::min(levels.size() + shape_.channel_width, std::size_t{scene_.width});
    known_.curves.resize(end, curve);
    levels.resize(end, mean_bias + channel_bias * normal());
  }
  known_.bias.reserve(shape_.pixels());
  for (std::uint32_t y = 0; y < scene_.height; ++y)
    for (const float level : levels)
      known_.bias.push_back(static_cast<std::uint16_t>(level + pixel_bias * normal()));
  known_.saturation.assign(scene_.width, usual_saturation);
  known_.read_noise = scene_.read_noise;
}

void simulator::add_star(double x, double y, double peak) {
  constexpr long reach = 8;
  const long middle_x = std::lround(x), middle_y = std::lround(y);
  for (long row = std::max(middle_y - reach, 0L); row <= middle_y + reach && row < scene_.height; ++row)
    for (long column = std::max(middle_x - reach, 0L); column <= middle_x + reach && column < scene_.width; ++column) {
      const double distance = std::hypot(column - x, row - y) / star_width;
      rates_[row * scene_.width + column] += static_cast<float>(peak * std::exp(-distance * distance / 2));
    }
}

/// Those that come between two frames of an integration.
void simulator::add_cosmic_rays(std::uint16_t group) {
  for (auto left = static_cast<long>(scene_.cosmic_rays * shape_.pixels() / (reads_.length() - 1) + uniform());
       left > 0; --left) {
    const std::size_t pixel = random_bits() % shape_.pixels();
    const double charge = weakest_ray * std::pow(strongest_ray / weakest_ray, uniform());
    if (rates_[pixel] == 0) // a reference pixel
      continue;
    charges_[pixel] += static_cast<float>(charge);
    hit_groups_[pixel] = hit_groups_[pixel] != 0 ? hit_groups_[pixel] : group;
  }
}

/// `seconds` have passed since the frame before.
void simulator::read_row(std::uint32_t y, float seconds, const std::vector<float> &column_drift, float row_drift) {
  const auto noise = static_cast<float>(scene_.read_noise);
  for (std::size_t x = 0, pixel = std::size_t{y} * scene_.width; x < scene_.width; ++x, ++pixel) {
    const std::uint64_t bits = random_bits();
    const float light = rates_[pixel] * seconds;
    charges_[pixel] += light + std::sqrt(light) * normals_[bits & 0xffff];
    const float level = known_.bias[pixel] + column_drift[x] + row_drift + noise * normals_[bits >> 48];
    const float signal = response(std::min(charges_[pixel], 1e6F), known_.curves[x]);
    frame_[pixel] = static_cast<std::uint16_t>(std::clamp(level + signal + 0.5F, 0.0F, 65535.0F));
  }
}

const std::vector<std::uint16_t> &simulator::next_frame() {
  const std::uint32_t frame = frames_made_;
  frames_made_ = (frame + 1) % reads_.length();
  if (frame == 0) {
    std::fill(charges_.begin(), charges_.end(), 0);
    std::fill(hit_groups_.begin(), hit_groups_.end(), 0);
  } else {
    add_cosmic_rays(frame / reads_.frames + 1);
  }
  const std::uint32_t passed = frame != 0 && frame % reads_.frames == 0 ? scene_.dropped + 1 : 1;

  // The odd and the even columns of each channel drift by themselves, and all of them slowly from row to row.
  std::vector<float> column_drift(scene_.width);
  for (std::uint32_t x = 0; x < scene_.width; ++x)
    column_drift[x] = x % shape_.channel_width < 2 ? channel_drift * normal() : column_drift[x - 2];
  float row_drift = 0;
  for (std::uint32_t y = 0; y < scene_.height; ++y) {
    row_drift = 0.998F * row_drift + row_drift_step * normal();
    read_row(y, static_cast<float>(passed * scene_.frame_time), column_drift, row_drift);
  }
  return frame_;
}

} // namespace h2rg
