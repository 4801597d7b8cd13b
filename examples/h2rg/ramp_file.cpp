#include "ramp_file.hpp"

#include "../common/messages.hpp"

namespace h2rg {
namespace {

using border = header_overrides::border;

constexpr std::uint32_t h1rg_side = 1024, h2rg_side = 2048;

std::string missing(const char *keyword) { return std::string("the keyword ") + keyword + " is missing"; }

} // namespace

ramp_file::ramp_file(const std::string &path, const header_overrides &overrides) : file_(path) {
  file_.select_science();
  extents lengths = file_.shape();
  if (lengths.size() < 3 || lengths.size() > 4)
    file_.refuse("is not a ramp: its image has " + std::to_string(lengths.size()) +
                 " axes, not columns, rows, groups and integrations");
  if (file_.holds_reals())
    file_.refuse("is not a raw ramp: its pixels are reals (BITPIX, BSCALE), not whole numbers of 16 bits");
  if (std::min(lengths[0], lengths[1]) < 1 || std::max(lengths[0], lengths[1]) > longest_side)
    file_.refuse("has frames of " + app::size_text(lengths[0], lengths[1]) + ", but a side must be from 1 to " +
                 std::to_string(longest_side));
  lengths.resize(4, 1);
  turned_.file_width = lengths[0];
  turned_.file_height = lengths[1];
  read_pattern(lengths, overrides.group_time);
  read_windows(overrides.reference_pixels);
  read_channels(overrides.channels);
  if (overrides.reference_pixels == border::none) {
    shape_.columns = {shape_.columns.size};
    shape_.rows = {shape_.rows.size};
  }
  as_stored_.resize(shape_.pixels());
}

long ramp_file::required(const char *keyword, long least, long most, const char *remedy) const {
  const std::optional<long> number = file_.whole(keyword, least, most);
  if (!number)
    file_.refuse(missing(keyword) + remedy);
  return *number;
}

void ramp_file::read_pattern(const extents &lengths, double group_time) {
  const long all = required("NINTS", 1, INT32_MAX);
  const long first = file_.whole("INTSTART", 1, all).value_or(1); // a long exposure comes in several files
  integrations_ = file_.whole("INTEND", first, all).value_or(all) - first + 1;
  if (lengths[3] != integrations_)
    file_.refuse("the image has " + std::to_string(lengths[3]) + " integrations, but NINTS promises " +
                 std::to_string(integrations_));

  reads_.groups = required("NGROUPS", 1, most_groups);
  const long frames = required("NFRAMES", 1, most_frames_in_group);
  reads_.frames = lengths[2] == reads_.groups ? 1 : frames; // JWST averages them on board
  if (lengths[2] != reads_.length())
    file_.refuse("an integration has " + std::to_string(lengths[2]) + " frames, but NGROUPS is " +
                 std::to_string(reads_.groups) + " and NFRAMES is " + std::to_string(frames));

  const std::optional<double> seconds = group_time > 0 ? group_time : file_.real("TGROUP");
  if (!seconds)
    file_.refuse(missing("TGROUP") + "; give --group-time, which is (NFRAMES + GROUPGAP) * TFRAME");
  if (*seconds < 1e-9 || *seconds > 1e9)
    file_.refuse("the keyword TGROUP is " + *file_.text("TGROUP") + ", which is no time between groups");
  reads_.group_time = static_cast<float>(*seconds);
}

void ramp_file::read_windows(border reference_pixels) {
  const std::uint32_t width = turned_.file_width, height = turned_.file_height;
  across_ = {width, 0, width};
  up_ = {height, 0, height};
  if (reference_pixels == border::all)
    return;
  const bool is_needed = reference_pixels == border::automatic;
  if (is_needed && (file_.text("INSTRUME") == "MIRI" || file_.text("READPATT").value_or("").starts_with("NRSIRS2")))
    file_.refuse("its reference pixels do not lie as an H2RG's do; give --reference-pixels none");

  const std::optional<std::string> name = file_.text("SUBARRAY");
  const bool is_full = name == "FULL" || (!name && width == h1rg_side && height == h1rg_side);
  const auto place = [&](window &along, const char *keyword) {
    const bool may_lack = !is_needed || is_full || along.size >= h2rg_side;
    along.start = (may_lack ? file_.whole(keyword, 1, longest_side).value_or(1)
                            : required(keyword, 1, longest_side, "; give --reference-pixels all or none")) -
                  1;
    if (along.start == 0 && (is_full || along.size >= h2rg_side))
      return;
    along.whole = h2rg_side;
    while (along.whole < along.start + along.size && std::max(width, height) > h2rg_side)
      along.whole *= 2;
    if (along.whole < along.start + along.size)
      file_.refuse(keyword + (" is " + std::to_string(along.start + 1)) + ", so " + std::to_string(along.size) +
                   " pixels do not fit on a detector of " + std::to_string(along.whole));
  };
  place(across_, "SUBSTRT1");
  place(up_, "SUBSTRT2");
}

void ramp_file::read_channels(std::uint32_t channels) {
  const long fast_axis = required("FASTAXIS", -2, 2), slow_axis = required("SLOWAXIS", -2, 2);
  if (std::abs(fast_axis * slow_axis) != 2)
    file_.refuse("FASTAXIS is " + std::to_string(fast_axis) + " and SLOWAXIS is " + std::to_string(slow_axis) +
                 ", but one must be 1 or -1, and the other 2 or -2");
  turned_.is_transposed = std::abs(fast_axis) == 2;
  turned_.is_reversed = fast_axis < 0;

  const window &fast = turned_.is_transposed ? up_ : across_, &slow = turned_.is_transposed ? across_ : up_;
  const std::uint32_t start = turned_.is_reversed ? fast.whole - fast.start - fast.size : fast.start;
  if (channels == 0)
    channels = file_.whole("NOUTPUTS", 1, longest_side).value_or(0);
  const std::uint32_t width = channels == 0 ? usual_channel_width : (fast.whole + channels - 1) / channels;
  shape_ = {part_of_axis(fast.whole, start, fast.size), part_of_axis(slow.whole, slow.start, slow.size),
            std::min(width, longest_side), start % width};
  all_channels_ = (fast.whole + width - 1) / width;
  first_channel_ = start / width;
}

const std::vector<std::uint16_t> &ramp_file::frame(long long number) {
  file_.read(number * static_cast<long long>(shape_.pixels()), as_stored_);
  if (turned_.is_plain())
    return as_stored_;
  turned_.to_detector(as_stored_, frame_);
  return frame_;
}

} // namespace h2rg
