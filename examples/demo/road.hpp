#pragma once

#include "picture.hpp"

namespace demo {

/// The size of the lane model's frames.
inline constexpr int frame_width = 1280;
inline constexpr int frame_height = 720;

/// A lane 3.7 m wide, as the lane model's camera would see it, lens distortion included. `radius` is in metres, and
/// positive where the road bends right; the car is `offset` metres right of the lane's centre.
picture draw_road(double radius, double offset);

} // namespace demo
