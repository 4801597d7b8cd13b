// The arithmetic of one pixel. Colours are ITU-R BT.601, in integers of 8 bits.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

namespace motion {

constexpr int usual_threshold = 96;
constexpr int highest_gradient = 1530;

struct rgb {
  std::uint8_t red, green, blue;
};

struct ycbcr {
  std::uint8_t y, cb, cr;
};

/// `to_rgb` gives exactly 255, 0, 0 for it.
constexpr ycbcr paint{81, 90, 240};

inline ycbcr to_ycbcr(rgb colour) {
  const int r = colour.red, g = colour.green, b = colour.blue;
  return {static_cast<std::uint8_t>(16 + ((66 * r + 129 * g + 25 * b + 128) >> 8)),
          static_cast<std::uint8_t>(128 + ((112 * b - 38 * r - 74 * g + 128) >> 8)),
          static_cast<std::uint8_t>(128 + ((112 * r - 94 * g - 18 * b + 128) >> 8))};
}

inline rgb to_rgb(ycbcr colour) {
  const auto byte = [](int scaled) { return static_cast<std::uint8_t>(std::clamp(scaled >> 8, 0, 255)); };
  const int y = 298 * (colour.y - 16) + 128, cb = colour.cb - 128, cr = colour.cr - 128;
  return {byte(y + 409 * cr), byte(y - 100 * cb - 208 * cr), byte(y + 516 * cb)};
}

/// The brightness of three pixels, one above the other.
struct column {
  int above, level, below;
};

/// Whether |gx| + |gy| of the Sobel filter reaches the threshold.
inline bool is_edge(column left, column middle, column right, int threshold) {
  const auto smoothed = [](column of) { return of.above + 2 * of.level + of.below; };
  const auto rise = [](column of) { return of.below - of.above; };
  return std::abs(smoothed(right) - smoothed(left)) + std::abs(rise(left) + 2 * rise(middle) + rise(right)) >=
         threshold;
}

/// The pixels that pass through a pipe at once.
constexpr std::uint32_t run_length = 64;

/// Frames are rows of `rgb`, from the top. Each row has room for a whole number of runs.
struct frame_size {
  std::uint32_t width = 0, height = 0;

  std::uint32_t runs_in_row() const { return (width + run_length - 1) / run_length; }
  std::size_t pitch() const { return std::size_t{runs_in_row()} * run_length; }
  std::size_t pixels() const { return pitch() * height; }
};

/// A whole step for one pixel, as plainly as it can be said. It is the reference for the pipes.
inline rgb marked_pixel(const rgb *current, const rgb *previous, frame_size size, std::size_t x, std::size_t y,
                        int threshold) {
  const std::size_t pitch = size.pitch(), place = y * pitch + x;
  const auto has_edge = [&](const rgb *frame) {
    const auto column_at = [&](std::size_t at) {
      return column{to_ycbcr(frame[at - pitch]).y, to_ycbcr(frame[at]).y, to_ycbcr(frame[at + pitch]).y};
    };
    return is_edge(column_at(place - 1), column_at(place), column_at(place + 1), threshold);
  };
  const bool is_inside = x > 0 && x + 1 < size.width && y > 0 && y + 1 < size.height;
  const ycbcr own = to_ycbcr(current[place]);
  return to_rgb(is_inside && has_edge(current) != has_edge(previous) ? paint : own);
}

} // namespace motion
