#include "png.hpp"

#include <png.h>

namespace app {

bool write_png(const std::string &path, int width, int height, const std::uint8_t *bytes) {
  png_image encoder{};
  encoder.version = PNG_IMAGE_VERSION;
  encoder.width = width;
  encoder.height = height;
  encoder.format = PNG_FORMAT_RGB;
  return png_image_write_to_file(&encoder, path.c_str(), 0, bytes, 0, nullptr) != 0;
}

} // namespace app
