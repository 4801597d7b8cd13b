#include "commands.hpp"

#include "../common/arguments.hpp"
#include "../common/messages.hpp"
#include "calibration_files.hpp"
#include "on_device.hpp"
#include "sequential.hpp"

#include <cinttypes>
#include <cstdio>

namespace h2rg {
namespace {

constexpr app::option options[] = {
    {"--output", "FILE", "The FITS file to write: SCI in DN/s, and DQ"},
    {"--preview", "FILE", "A PNG picture of the first integration's slopes"},
    {"--calibration", "FILE", "A file with any of the extensions BIAS, LINEARITY and SATURATION"},
    {"--bias", "FILE", "The super-bias: an image of the frames' size, or of the whole detector's"},
    {"--linearity", "FILE", "An image with a row of four coefficients for each channel"},
    {"--saturation", "DN|FILE", "The highest raw value that counts (60000), or an image of one for each channel"},
    {"--read-noise", "DN", "Of one read, for the test for cosmic rays (10)"},
    {"--channels", "N", "The detector's read-out channels (NOUTPUTS, or else one for every 64 columns)"},
    {"--reference-pixels", "HOW", "auto: where the header puts them; all: on all four sides; none"},
    {"--group-time", "SECONDS", "In place of TGROUP"},
    {"--in-flight", "N", "Frames in flight, an even number up to 64 (16, or as many as fit in 2 GiB)"},
    {"--group-size", "N", "Work-items in a group (256)"},
    {"--sequential", nullptr, "Run the reference, on one core and without a device"},
    {"--quiet", nullptr, "Print no summary"},
};

constexpr app::command syntax{
    "h2rg process",
    "Usage: h2rg process RAMP.fits -o SLOPE.fits [OPTION...]\n\n"
    "Flags saturation, corrects bias, non-linearity and drift, averages each group's frames, removes cosmic rays, and\n"
    "fits a slope to each pixel of each integration. The ramp has JWST's layout, and may be compressed.\n",
    options, "\nDQ has 1 for no slope, 2 for saturation, 4 for a jump, and 2^31 for a reference pixel.\n"};

header_overrides overrides_in(const app::arguments &given) {
  using border = header_overrides::border;
  const std::string how = given.text("--reference-pixels");
  if (!how.empty() && how != "auto" && how != "all" && how != "none")
    given.refuse("--reference-pixels takes auto, all or none, not '" + how + "'");
  const border named = how == "all" ? border::all : border::none;
  return {how.empty() || how == "auto" ? border::automatic : named, given.whole("--channels", 0, 1, longest_side),
          given.real("--group-time", 0, 1e-9, 1e9)};
}

calibration_sources calibration_in(const app::arguments &given) {
  calibration_sources from{given.text("--calibration"), given.text("--bias"), given.text("--linearity"),
                           given.text("--saturation"), std::nullopt};
  if (given.has("--saturation") && from.saturation.find_first_not_of("0123456789+-.") == std::string::npos) {
    from.saturation_level = given.whole("--saturation", 0, 0, 65535);
    from.saturation.clear();
  }
  return from;
}

tuning tuning_in(const app::arguments &given, const layout &shape) {
  const tuning usual = usual_tuning(shape);
  const tuning tuned{given.whole("--in-flight", usual.in_flight, 2, most_in_flight),
                     given.whole("--group-size", usual.group_size, 1, largest_group)};
  if (tuned.in_flight % 2 != 0)
    given.refuse("--in-flight takes an even number, since one half is copied while the other is worked on");
  return tuned;
}

void reduce_sequentially(ramp_file &in, const calibration &known, slope_file &out) {
  sequential reference(in.shape(), in.reads(), known);
  for (std::uint32_t integration = 0; integration < in.integrations(); ++integration) {
    for (std::uint32_t frame = 0; frame < in.reads().length(); ++frame)
      reference.add_frame(in.next_frame().data());
    out.add(reference.result());
  }
}

void print_summary(const ramp_file &in, const slope_file &out, const std::string &device) {
  const layout &shape = in.shape();
  std::printf("%s pixels, %u integration%s of %u group%s, %s, on %s\n",
              app::size_text(in.across().size, in.up().size).c_str(), in.integrations(),
              in.integrations() == 1 ? "" : "s", in.reads().groups, in.reads().groups == 1 ? "" : "s",
              reference_count(shape.columns) + reference_count(shape.rows) == 0 ? "no reference pixels"
                                                                                : "with reference pixels",
              device.c_str());
  std::printf("%" PRIu64 " saturated, %" PRIu64 " with a jump, %" PRIu64 " without a slope\n", out.counted().saturated,
              out.counted().jumps, out.counted().unusable);
}

} // namespace

void process(std::span<char *const> words) {
  const app::arguments given(syntax, words);
  const std::vector<std::string> files = given.files({"the ramp's file", "-o SLOPE.fits"});
  const calibration_sources from = calibration_in(given);
  const std::string preview = given.text("--preview");
  app::require_distinct({files[0], from.all, from.bias, from.linearity, from.saturation}, {files[1], preview});

  ramp_file in(files[0], overrides_in(given));
  const tuning tuned = tuning_in(given, in.shape());
  calibration known = read_calibration(from, in);
  known.read_noise = given.whole("--read-noise", usual_read_noise, 0, most_read_noise);
  if (in.reads().groups < 2)
    app::warn(files[0] + ": has one group, so no pixel has a slope");

  slope_file out(files[1], preview, in, known);
  const bool is_sequential = given.has("--sequential");
  const std::string device = is_sequential ? "one core" : device_name();
  if (is_sequential)
    reduce_sequentially(in, known, out);
  else
    reduce_on_device(in, known, tuned, out);
  out.commit();
  if (!given.has("--quiet"))
    print_summary(in, out, device);
}

} // namespace h2rg
