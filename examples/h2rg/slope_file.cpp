#include "slope_file.hpp"

#include "../common/messages.hpp"
#include "../common/png.hpp"

#include <cmath>

namespace h2rg {
namespace {

constexpr std::uint32_t reference_pixel = 1U << 31;

/// Grey by the inverse hyperbolic sine, which shows both the sky's noise and the stars. No slope is orange.
std::vector<std::uint8_t> picture_of(const std::vector<float> &slopes, std::size_t width) {
  std::vector<float> sample;
  for (std::size_t pixel = 0; pixel < slopes.size(); pixel += slopes.size() / 200'000 * 2 + 1)
    if (!std::isnan(slopes[pixel]))
      sample.push_back(slopes[pixel]);
  std::sort(sample.begin(), sample.end());
  const auto quantile = [&](double share) {
    return sample.empty() ? 0 : sample[static_cast<std::size_t>(share * (sample.size() - 1))];
  };
  const float black = quantile(0.2), range = std::max(quantile(0.9995) - black, 1e-6F);
  const float knee = std::max(8 * (quantile(0.5) - black), range / 1000);

  std::vector<std::uint8_t> bytes;
  bytes.reserve(3 * slopes.size());
  for (std::size_t row = slopes.size(); row > 0; row -= width) // FITS has its first row at the bottom
    for (std::size_t pixel = row - width; pixel < row; ++pixel) {
      if (std::isnan(slopes[pixel])) {
        bytes.insert(bytes.end(), {255, 140, 0});
        continue;
      }
      const float light = std::asinh((slopes[pixel] - black) / knee) / std::asinh(range / knee);
      bytes.insert(bytes.end(), 3, static_cast<std::uint8_t>(255 * std::clamp(light, 0.0F, 1.0F)));
    }
  return bytes;
}

} // namespace

slope_file::slope_file(const std::string &path, const std::string &preview, const ramp_file &ramp,
                       const calibration &known)
    : shape_(ramp.shape()), turned_(ramp.turned()), file_(path), flags_(shape_.pixels()) {
  if (!preview.empty())
    preview_.emplace(preview);
  for (const std::string &card : ramp.description())
    file_.add_card(card);
  file_.set_text("CREATOR", "h2rg process", "");
  file_.set_whole("H2RGCHAN", ramp.all_channels(), "Channels of the detector");
  file_.set_whole("H2RGPED", known.pedestal, "[DN] Pedestal of corrected frames");
  file_.set_whole("H2RGNOIS", known.read_noise, "[DN] Read noise in the test for jumps");
  extents lengths{turned_.file_width, turned_.file_height};
  if (ramp.integrations() > 1)
    lengths.push_back(ramp.integrations());
  science_ = file_.add_image("SCI", pixel_type::real_32, lengths);
  file_.set_text("BUNIT", "DN/s", "");
  quality_ = file_.add_image("DQ", pixel_type::unsigned_32, lengths);
}

void slope_file::add(const slope_image &fitted) {
  totals more;
  for (const std::uint8_t each : fitted.quality) {
    more.saturated += (each & saturated) != 0 ? 1 : 0;
    more.jumps += (each & jump) != 0 ? 1 : 0;
    more.unusable += (each & do_not_use) != 0 ? 1 : 0;
  }
  counted_ = {counted_.saturated + more.saturated, counted_.jumps + more.jumps, counted_.unusable + more.unusable};

  std::vector<std::uint32_t> flags(fitted.quality.begin(), fitted.quality.end());
  for (std::uint32_t y = 0; y < shape_.rows.size; ++y) {
    const bool is_all = is_reference(shape_.rows, y);
    for (std::uint32_t which = 0; which < (is_all ? shape_.columns.size : reference_count(shape_.columns)); ++which)
      flags[std::size_t{y} * shape_.columns.size + (is_all ? which : reference_at(shape_.columns, which))] |=
          reference_pixel;
  }
  turned_.to_file(flags, flags_);
  turned_.to_file(fitted.slopes, slopes_);
  file_.write(science_, written_, slopes_);
  file_.write(quality_, written_, flags_);
  if (preview_ && written_ == 0 &&
      !app::write_png(preview_->draft(), turned_.file_width, turned_.file_height,
                      picture_of(slopes_, turned_.file_width).data()))
    app::fail(preview_->path() + ": cannot be written");
  written_ += std::ssize(slopes_);
}

void slope_file::commit() {
  file_.close();
  if (preview_)
    preview_->commit();
  file_.commit();
}

} // namespace h2rg
