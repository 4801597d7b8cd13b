#include "road.hpp"

#include <array>
#include <cmath>

namespace demo {
namespace {

using colour = std::array<double, 3>;

struct point {
  double x;
  double y;
};

constexpr double lane_width = 3.7;
constexpr double line_width = 0.15;
constexpr double horizon = 425; ///< the row where the road's plane ends

/// Where a pixel of the camera would be without the lens's distortion.
point undistorted(point seen) {
  constexpr point focus{1157.7793, 1152.8229};
  constexpr point centre{667.1111, 386.1289};
  constexpr double k1 = -0.246888, k2 = -0.023731, k3 = -0.002586, p1 = -0.001098, p2 = 0.000351;
  const point target{(seen.x - centre.x) / focus.x, (seen.y - centre.y) / focus.y};
  auto [a, b] = target;
  for (int step = 0; step < 8; ++step) {
    const double q = a * a + b * b;
    const double scale = 1 + q * (k1 + q * (k2 + q * k3));
    const point next{(target.x - 2 * p1 * a * b - p2 * (q + 2 * a * a)) / scale,
                     (target.y - p1 * (q + 2 * b * b) - 2 * p2 * a * b) / scale};
    a = next.x;
    b = next.y;
  }
  return {centre.x + focus.x * a, centre.y + focus.y * b};
}

/// Metres right of the car and ahead of it, for a pixel below the horizon.
point on_ground(point pixel) {
  const double w = 1 - 0.00235368956743 * pixel.y;
  const point from_above{(-0.481147351376 * pixel.x - 1.46009715475 * pixel.y + 926.652787416) / w,
                         (-1.92366412214 * pixel.y + 884.885496183) / w};
  return {(from_above.x - 640) * lane_width / 640, (719 - from_above.y) * 30 / 720};
}

colour mix(const colour &from, const colour &to, double share) {
  return {std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share), std::lerp(from[2], to[2], share)};
}

/// `across` is measured from the centre of the car's lane.
colour surface(double across, double ahead) {
  const auto is_on_line = [&](double lanes) { return std::abs(across - lanes * lane_width) < line_width / 2; };
  if (is_on_line(-0.5))
    return {240, 200, 60};
  if ((is_on_line(0.5) && std::fmod(ahead + 7.5, 7.5) < 4) || is_on_line(1.5))
    return {240, 240, 240};
  return across > -1.1 * lane_width && across < 1.8 * lane_width ? colour{84, 84, 88} : colour{92, 112, 72};
}

colour scene(point pixel, double radius, double offset) {
  constexpr colour haze{205, 215, 225};
  if (pixel.y <= horizon)
    return mix({110, 155, 215}, haze, std::max(0.0, pixel.y / horizon));
  const auto [right, ahead] = on_ground(pixel);
  return mix(haze, surface(right + offset - ahead * ahead / (2 * radius), ahead),
             std::exp(-std::max(0.0, ahead) / 400));
}

} // namespace

picture draw_road(double radius, double offset) {
  constexpr int samples = 2; // a pixel, along each axis
  picture fine{samples * frame_width, samples * frame_height};
  for (int y = 0; y < fine.height; ++y)
    for (int x = 0; x < fine.width; ++x)
      for (const double value :
           scene(undistorted({(x + 0.5) / samples - 0.5, (y + 0.5) / samples - 0.5}), radius, offset))
        fine.bytes.push_back(std::lround(value));
  return resized(fine, frame_width, frame_height);
}

} // namespace demo
