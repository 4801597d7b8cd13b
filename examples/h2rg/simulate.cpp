#include "commands.hpp"

#include "../common/arguments.hpp"
#include "calibration_files.hpp"
#include "simulator.hpp"

#include <tuple>

namespace h2rg {
namespace {

constexpr app::option options[] = {
    {"--output", "FILE", "The ramp to write"},
    {"--calibration", "FILE", "Also write the detector's BIAS, LINEARITY and SATURATION, for h2rg process"},
    {"--truth", "FILE", "Also write SCI, the true slopes, and HITS, the group of each pixel's first cosmic ray"},
    {"--size", "N|WxH", "Of a frame, with its reference pixels (2048)"},
    {"--groups", "N", "In an integration (5)"},
    {"--frames", "N", "In a group; the file holds each of them (1)"},
    {"--dropped", "N", "Frames between groups (0)"},
    {"--integrations", "N", "In the exposure (1)"},
    {"--frame-time", "SECONDS", "From one frame to the next (1.45408)"},
    {"--channels", "N", "Read-out channels (one for every 64 columns)"},
    {"--stars", "N", "In a million pixels (200)"},
    {"--cosmic-rays", "SHARE", "Of the pixels, hit in an integration (0.002)"},
    {"--read-noise", "DN", "Of one read (10)"},
    {"--seed", "N", "The same seed gives the same files (1)"},
};

constexpr app::command syntax{"h2rg simulate",
                              "Usage: h2rg simulate -o RAMP.fits [OPTION...]\n\n"
                              "Makes the raw ramp of a star field, with bias, drift, non-linearity, photon and read "
                              "noise, saturation and\ncosmic rays.\n",
                              options};

scene scene_in(const app::arguments &given) {
  scene made;
  std::tie(made.width, made.height) = given.size("--size", made.width, longest_side);
  if (const std::uint32_t channels = given.whole("--channels", 0, 1, made.width); channels != 0)
    made.channel_width = (made.width + channels - 1) / channels;
  made.groups = given.whole("--groups", made.groups, 1, most_groups);
  made.frames = given.whole("--frames", made.frames, 1, most_frames_in_group);
  made.dropped = given.whole("--dropped", made.dropped, 0, 65535);
  made.frame_time = given.real("--frame-time", made.frame_time, 1e-6, 1e4);
  made.stars = given.real("--stars", made.stars, 0, 1e5);
  made.cosmic_rays = given.real("--cosmic-rays", made.cosmic_rays, 0, 1);
  made.read_noise = given.whole("--read-noise", made.read_noise, 0, most_read_noise);
  made.seed = given.whole("--seed", made.seed, 0, UINT32_MAX);
  return made;
}

void describe(const scene &made, std::uint32_t integrations, std::uint32_t channels, fits_output &out) {
  out.set_text("CREATOR", "h2rg simulate", "");
  out.set_whole("SEED", made.seed, "Of the simulation");
  out.set_whole("NINTS", integrations, "Integrations in the exposure");
  out.set_whole("NGROUPS", made.groups, "Groups in an integration");
  out.set_whole("NFRAMES", made.frames, "Frames in a group");
  out.set_whole("GROUPGAP", made.dropped, "Frames dropped between groups");
  out.set_real("TFRAME", made.frame_time, "[s] Time between frames");
  out.set_real("TGROUP", (made.frames + made.dropped) * made.frame_time, "[s] Time between groups");
  out.set_text("SUBARRAY", "FULL", "The frames are the whole detector");
  out.set_whole("SUBSTRT1", 1, "First column");
  out.set_whole("SUBSTRT2", 1, "First row");
  out.set_whole("FASTAXIS", 1, "Direction of the fast read-out");
  out.set_whole("SLOWAXIS", 2, "Direction of the slow read-out");
  if (channels != 0)
    out.set_whole("NOUTPUTS", channels, "Read-out channels");
}

} // namespace

void simulate(std::span<char *const> words) {
  const app::arguments given(syntax, words);
  const std::string path = given.files({"-o RAMP.fits"})[0];
  const scene made = scene_in(given);
  const std::uint32_t integrations = given.whole("--integrations", 1, 1, INT32_MAX);
  app::require_distinct({}, {path, given.text("--calibration"), given.text("--truth")});
  fits_output ramp(path);
  std::optional<fits_output> detector, truth;
  if (given.has("--calibration"))
    detector.emplace(given.text("--calibration"));
  if (given.has("--truth"))
    truth.emplace(given.text("--truth"));

  simulator sky(made);
  const long long pixels = sky.shape().pixels(), length = sky.reads().length();
  describe(made, integrations, given.whole("--channels", 0, 1, made.width), ramp);
  const int frames = ramp.add_image("SCI", pixel_type::unsigned_16, {made.width, made.height, length, integrations});
  int hits = 0;
  if (truth) {
    truth->write(truth->add_image("SCI", pixel_type::real_32, {made.width, made.height}), 0, sky.rates());
    truth->set_text("BUNIT", "DN/s", "");
    hits = truth->add_image("HITS", pixel_type::unsigned_16, {made.width, made.height, integrations});
  }
  if (detector)
    write_calibration(sky.known(), sky.shape(), *detector);
  for (long long integration = 0; integration < integrations; ++integration) {
    for (long long frame = 0; frame < length; ++frame)
      ramp.write(frames, (integration * length + frame) * pixels, sky.next_frame());
    if (truth)
      truth->write(hits, integration * pixels, sky.hit_groups());
  }

  std::vector<fits_output *> all{detector ? &*detector : nullptr, truth ? &*truth : nullptr, &ramp};
  std::erase(all, nullptr);
  for (fits_output *each : all)
    each->close();
  for (fits_output *each : all)
    each->commit();
}

} // namespace h2rg
