// Pictures and their files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace demo {

/// Rows of red, green and blue bytes, from the top.
struct picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> bytes{};
};

/// Reads JPEG, PNG or binary PPM, whatever the file is called. Throws `std::runtime_error` with the cause.
picture read_picture(const std::string &path);

/// Writes PNG if the name ends in `.png`, and binary PPM otherwise.
void write_picture(const picture &image, const std::string &path);

/// The picture stretched to a size, each new pixel being the mean of those that it covers.
picture resized(const picture &image, int width, int height);

} // namespace demo
