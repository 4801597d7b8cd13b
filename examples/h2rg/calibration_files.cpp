#include "calibration_files.hpp"

#include "../common/messages.hpp"

#include <cmath>

namespace h2rg {
namespace {

std::string shape_text(const extents &lengths) {
  std::string text;
  for (const long long each : lengths)
    text += (text.empty() ? "" : "x") + std::to_string(each);
  return text;
}

/// Without the axes of length 1 that follow the first `rank`.
extents squeezed(extents lengths, std::size_t rank) {
  while (lengths.size() > rank && lengths.back() == 1)
    lengths.pop_back();
  lengths.resize(std::max(lengths.size(), rank), 1);
  return lengths;
}

/// It has the frames' size or the whole detector's. A pixel without a value gets the mean of the others.
std::vector<std::uint16_t> read_bias(const fits_input &file, const ramp_file &ramp) {
  const window across = ramp.across(), up = ramp.up();
  const extents lengths = squeezed(file.shape(), 2);
  const bool is_whole = lengths == extents{across.whole, up.whole};
  if (!is_whole && lengths != extents{across.size, up.size})
    file.refuse("the bias has the size " + shape_text(file.shape()) + ", but the ramp's frames are " +
                app::size_text(across.size, up.size));
  std::vector<float> all, row(across.size);
  for (long long y = 0; y < up.size; ++y) {
    file.read(is_whole ? (up.start + y) * across.whole + across.start : y * across.size, row);
    all.insert(all.end(), row.begin(), row.end());
  }
  double sum = 0, count = 0;
  for (const float each : all)
    if (std::isfinite(each)) {
      sum += each;
      ++count;
    }
  if (count == 0)
    file.refuse("the bias has no finite value");
  std::vector<std::uint16_t> in_file(all.size()), bias;
  for (std::size_t pixel = 0; pixel < all.size(); ++pixel)
    in_file[pixel] = std::lround(std::clamp(std::isfinite(all[pixel]) ? all[pixel] : sum / count, 0.0, 65535.0));
  ramp.turned().to_detector(in_file, bias);
  return bias;
}

/// From an image with `each` numbers for every channel, or for all of them, to those numbers for every column.
template <class T>
std::vector<T> read_by_column(const fits_input &file, const ramp_file &ramp, const std::string &what, long long each) {
  extents lengths = squeezed(file.shape(), each == 1 ? 1 : 2);
  const long long given = lengths.back(), channels = ramp.all_channels();
  lengths.back() = channels;
  if ((given != 1 && given != channels) || lengths != (each == 1 ? extents{channels} : extents{each, channels}))
    file.refuse("the " + what + " has the size " + shape_text(file.shape()) + ", but the ramp's " +
                std::to_string(channels) + " channels need " + (each == 1 ? "" : std::to_string(each) + "x") +
                std::to_string(channels) + "; see --channels");
  if (file.holds_reals())
    file.refuse("the " + what + " must be whole numbers");
  std::vector<T> table(each * given), by_column;
  file.read(0, table);
  const layout &shape = ramp.shape();
  for (std::uint32_t x = 0; x < shape.columns.size; ++x) {
    const long long channel = given == 1 ? 0 : ramp.first_channel() + (shape.channel_shift + x) / shape.channel_width;
    by_column.insert(by_column.end(), table.begin() + channel * each, table.begin() + (channel + 1) * each);
  }
  return by_column;
}

std::vector<linearity> read_curves(const fits_input &file, const ramp_file &ramp) {
  const std::vector<std::int16_t> all = read_by_column<std::int16_t>(file, ramp, "linearity", 4);
  std::vector<linearity> curves;
  for (std::size_t at = 0; at < all.size(); at += 4)
    curves.push_back({all[at], all[at + 1], all[at + 2], all[at + 3]});
  return curves;
}

/// Without a super-bias, pixels differ by far more than the usual pedestal, and those below it would be cut off at 0.
/// So one level is both the bias and the pedestal: that of the reference pixels, which leaves values near the raw ones.
std::uint16_t level_of_references(ramp_file &ramp) {
  const layout &shape = ramp.shape();
  const std::vector<std::uint16_t> &first = ramp.frame(0);
  std::uint64_t sum = 0, count = 0;
  for (std::uint32_t y = 0; y < shape.rows.size; ++y)
    for (std::uint32_t x = 0; x < shape.columns.size; ++x)
      if (is_reference(shape.rows, y) || is_reference(shape.columns, x)) {
        sum += first[std::size_t{y} * shape.columns.size + x];
        ++count;
      }
  return count == 0 ? 0 : std::max<std::uint64_t>(sum / count, usual_pedestal);
}

} // namespace

calibration read_calibration(const calibration_sources &from, ramp_file &ramp) {
  std::optional<fits_input> all;
  if (!from.all.empty()) {
    all.emplace(from.all);
    if (!all->select("BIAS") && !all->select("LINEARITY") && !all->select("SATURATION"))
      all->refuse("has none of the extensions BIAS, LINEARITY and SATURATION; name a single image with --bias");
  }
  const auto with_image = [&](const std::string &path, const char *extension, const auto &read) {
    if (!path.empty()) {
      fits_input own(path);
      if (!own.select(extension))
        own.select_science();
      read(own);
    } else if (all && all->select(extension)) {
      read(*all);
    }
  };

  const layout &shape = ramp.shape();
  calibration known{{}, std::vector<linearity>(shape.columns.size), std::vector(shape.columns.size, usual_saturation)};
  with_image(from.bias, "BIAS", [&](const fits_input &file) { known.bias = read_bias(file, ramp); });
  with_image(from.linearity, "LINEARITY", [&](const fits_input &file) { known.curves = read_curves(file, ramp); });
  if (from.saturation_level)
    known.saturation.assign(shape.columns.size, *from.saturation_level);
  else
    with_image(from.saturation, "SATURATION", [&](const fits_input &file) {
      known.saturation = read_by_column<std::uint16_t>(file, ramp, "saturation", 1);
    });
  if (known.bias.empty()) {
    known.pedestal = level_of_references(ramp);
    known.bias.assign(shape.pixels(), known.pedestal);
  }
  return known;
}

void write_calibration(const calibration &known, const layout &shape, fits_output &out) {
  std::vector<std::int16_t> curves;
  std::vector<std::uint16_t> limits;
  for (std::uint32_t x = 0; x < shape.columns.size; x += shape.channel_width) {
    const linearity curve = known.curves[x];
    curves.insert(curves.end(), {curve.c1, curve.c2, curve.c3, curve.c4});
    limits.push_back(known.saturation[x]);
  }
  out.write(out.add_image("BIAS", pixel_type::unsigned_16, {shape.columns.size, shape.rows.size}), 0, known.bias);
  out.write(out.add_image("LINEARITY", pixel_type::signed_16, {4, shape.channels()}), 0, curves);
  out.write(out.add_image("SATURATION", pixel_type::unsigned_16, {shape.channels()}), 0, limits);
}

} // namespace h2rg
