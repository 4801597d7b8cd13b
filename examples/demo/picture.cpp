#include "picture.hpp"

#include "../common/png.hpp"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <memory>
#include <sstream>
#include <stdexcept>

#include <jpeglib.h>
#include <png.h>

namespace demo {
namespace {

constexpr long long largest_picture = 200'000'000; // pixels

picture blank(long long width, long long height) {
  if (width < 1 || height < 1 || width > largest_picture / height)
    throw std::runtime_error("the picture is empty, or has more than 200 million pixels");
  return {static_cast<int>(width), static_cast<int>(height), std::vector<std::uint8_t>(3 * width * height)};
}

picture decode_jpeg(const std::string &file) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct decoder{};
  decoder.err = jpeg_std_error(&errors);
  errors.output_message = [](j_common_ptr state) { // a warning too, since it means that pixels are made up
    char message[JMSG_LENGTH_MAX];
    state->err->format_message(state, message);
    throw std::runtime_error(message);
  };
  jpeg_create_decompress(&decoder);
  const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner(&decoder, jpeg_destroy_decompress);
  jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char *>(file.data()), file.size());
  jpeg_read_header(&decoder, TRUE);
  picture image = blank(decoder.image_width, decoder.image_height);
  decoder.out_color_space = JCS_RGB;
  jpeg_start_decompress(&decoder);
  for (int y = 0; y < image.height; ++y) {
    JSAMPROW row = &image.bytes[3L * image.width * y];
    jpeg_read_scanlines(&decoder, &row, 1);
  }
  return image;
}

picture decode_png(const std::string &file) {
  png_image decoder{};
  decoder.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, void (*)(png_imagep)> owner(&decoder, png_image_free);
  if (png_image_begin_read_from_memory(&decoder, file.data(), file.size()) == 0)
    throw std::runtime_error(decoder.message);
  picture image = blank(decoder.width, decoder.height);
  decoder.format = PNG_FORMAT_RGB;
  if (png_image_finish_read(&decoder, nullptr, image.bytes.data(), 0, nullptr) == 0)
    throw std::runtime_error(decoder.message);
  return image;
}

picture decode_ppm(const std::string &file) {
  std::istringstream in(file.substr(2));
  long long header[3] = {};
  for (long long &number : header) {
    for (std::string comment; (in >> std::ws).peek() == '#';)
      std::getline(in, comment);
    in >> number;
  }
  if (header[2] != 255)
    throw std::runtime_error("a PPM file must have 8 bits a channel");
  picture image = blank(header[0], header[1]);
  if (!in.ignore().read(reinterpret_cast<char *>(image.bytes.data()), std::ssize(image.bytes)))
    throw std::runtime_error("the file is cut short");
  return image;
}

} // namespace

picture read_picture(const std::string &path) try {
  std::ifstream in(path, std::ios::binary);
  if (!in)
    throw std::runtime_error("cannot read this file");
  const std::string file(std::istreambuf_iterator<char>(in), {});
  if (file.starts_with("\xFF\xD8"))
    return decode_jpeg(file);
  if (file.starts_with("\x89PNG"))
    return decode_png(file);
  if (file.starts_with("P6"))
    return decode_ppm(file);
  throw std::runtime_error("this is not a JPEG, PNG or binary PPM picture");
} catch (const std::exception &error) {
  throw std::runtime_error(path + ": " + error.what());
}

void write_picture(const picture &image, const std::string &path) {
  bool written = false;
  if (path.ends_with(".png")) {
    written = app::write_png(path, image.width, image.height, image.bytes.data());
  } else {
    std::ofstream out(path, std::ios::binary);
    out << "P6\n" << image.width << ' ' << image.height << "\n255\n";
    written = out.write(reinterpret_cast<const char *>(image.bytes.data()), std::ssize(image.bytes)).flush().good();
  }
  if (!written)
    throw std::runtime_error(path + ": cannot write this file");
}

picture resized(const picture &image, int width, int height) {
  const auto covered = [](long at, long old_size, long new_size) {
    const long first = at * old_size / new_size;
    return std::pair(first, std::max(first + 1, (at + 1) * old_size / new_size));
  };
  picture result = blank(width, height);
  for (long i = 0; i < std::ssize(result.bytes); ++i) {
    const auto [left, right] = covered(i / 3 % width, image.width, width);
    const auto [top, bottom] = covered(i / 3 / width, image.height, height);
    long sum = 0;
    for (long y = top; y < bottom; ++y)
      for (long x = left; x < right; ++x)
        sum += image.bytes[3 * (y * image.width + x) + i % 3];
    result.bytes[i] = sum / ((right - left) * (bottom - top));
  }
  return result;
}

} // namespace demo
