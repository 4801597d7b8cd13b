// Between a file's frames and the detector's, in which the channels are stripes of columns, from the left.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace h2rg {

/// The direction of the slow axis is left out, since no stage depends on it.
struct orientation {
  std::uint32_t file_width = 0, file_height = 0;
  bool is_transposed = false; ///< the fast axis runs along the file's columns
  bool is_reversed = false;   ///< it runs backwards

  bool is_plain() const { return !is_transposed && !is_reversed; }

  /// Calls `visit(place in the file, place on the detector)` for each pixel, in tiles that stay in the cache.
  template <class Visit>
  void for_each_pixel(const Visit &visit) const {
    const std::size_t tile = is_transposed ? 32 : file_width, width = is_transposed ? file_height : file_width;
    for (std::size_t top = 0; top < file_height; top += tile)
      for (std::size_t left = 0; left < file_width; left += tile)
        for (std::size_t y = top; y < std::min<std::size_t>(top + tile, file_height); ++y)
          for (std::size_t x = left; x < std::min<std::size_t>(left + tile, file_width); ++x) {
            const std::size_t fast = is_transposed ? y : x, slow = is_transposed ? x : y;
            visit(y * file_width + x, slow * width + (is_reversed ? width - 1 - fast : fast));
          }
  }

  template <class T>
  void to_detector(const std::vector<T> &in_file, std::vector<T> &out) const {
    out.resize(in_file.size());
    for_each_pixel([from = in_file.data(), to = out.data()](std::size_t old, std::size_t own) { to[own] = from[old]; });
  }

  template <class T>
  void to_file(const std::vector<T> &on_detector, std::vector<T> &out) const {
    out.resize(on_detector.size());
    for_each_pixel(
        [from = on_detector.data(), to = out.data()](std::size_t own, std::size_t old) { to[own] = from[old]; });
  }
};

} // namespace h2rg
