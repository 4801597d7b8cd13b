// Paints red the edges that move in a video. docs/motion.md is its manual.
#include "on_device.hpp"

#include "../common/arguments.hpp"
#include "../common/messages.hpp"

#include <chrono>
#include <cstdio>

namespace motion {
namespace {

constexpr app::option options[] = {
    {"--output", "FILE", "The video to write. .mkv, .avi, .nut and .rgb keep every byte; .mp4 and others do not"},
    {"--threshold", "N", "The least |gx| + |gy| of an edge (96)"},
    {"--codec", "NAME", "One of FFmpeg's encoders, such as ffv1, in place of the usual one for the format"},
    {"--sequential", nullptr, "Run the plain reference, on one core and without pipes"},
    {"--quiet", nullptr, "Print no summary"},
};

constexpr app::command syntax{
    "motion",
    "Usage: motion INPUT -o OUTPUT [OPTION...]\n\n"
    "Paints red each pixel that is an edge in a frame or in the one before, but not in both. The output has a frame "
    "for\n"
    "each of the input's, so its first has no marks. Sound is left out.\n",
    options,
    "\nIt runs on the CPU, as kernels joined by pipes. SHEATH_DEVICE=cuda|opencl gives the same bytes without pipes.\n"
    "Exit status: 0 done; 1 the device failed; 2 bad usage, or a file that cannot be read or written.\n"};

std::string mark_sequentially(video_reader &in, int threshold, video_writer &out) {
  const frame_size size = in.size();
  std::vector<rgb> one(size.pixels()), other(size.pixels()), result(size.pixels());
  for_each_step(in, one.data(), other.data(), result.data(), out, [&](const rgb *current, const rgb *previous) {
    for (std::size_t y = 0; y < size.height; ++y)
      for (std::size_t x = 0; x < size.width; ++x)
        result[y * size.pitch() + x] = marked_pixel(current, previous, size, x, y, threshold);
  });
  return "one core";
}

void run(const app::arguments &given) {
  const std::vector<std::string> files = given.files({"the input's file", "-o OUTPUT"});
  const auto threshold = static_cast<int>(given.whole("--threshold", usual_threshold, 0, 65535));
  app::require_distinct({files[0]}, {files[1]});

  const auto start = std::chrono::steady_clock::now();
  video_reader in(files[0]);
  video_writer out(files[1], given.text("--codec"), in);
  const std::string device =
      given.has("--sequential") ? mark_sequentially(in, threshold, out) : mark_on_device(in, threshold, out);
  out.commit();
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
  if (!given.has("--quiet"))
    std::printf("%lld frame%s of %s, as %s, on %s: %.0f a second\n", static_cast<long long>(in.frames()),
                in.frames() == 1 ? "" : "s", app::size_text(in.size().width, in.size().height).c_str(),
                out.codec_name(), device.c_str(), static_cast<double>(in.frames()) / spent.count());
}

} // namespace
} // namespace motion

int main(int argc, char **argv) {
  app::start("motion");
  motion::run(app::arguments(motion::syntax, std::span(argv, argc).subspan(1)));
  return 0;
}
