#include "on_device.hpp"

#include "../common/device_faults.hpp"
#include "replay.hpp"

#include <sheath/seal.hpp>

namespace h2rg {
namespace {

sycl::device open_device() {
  app::report_device_faults();
  return sheath::chosen_device();
}

} // namespace

std::string device_name() { return open_device().get_info<sycl::info::device::name>(); }

void reduce_on_device(ramp_file &in, const calibration &known, tuning tuned, slope_file &out) {
  slope_image result(in.shape().pixels());
  const auto read = [&](batch which, USMBuffer<std::uint16_t> room, std::size_t pixels) {
    for (std::uint32_t frame = 0; frame < which.count; ++frame)
      std::memcpy(room.ptr + frame * pixels, in.next_frame().data(), pixels * sizeof *room.ptr);
    return room.ptr;
  };
  const auto write = [&](const slope_buffers &fitted, std::size_t pixels) {
    std::memcpy(result.slopes.data(), fitted.slopes.ptr, pixels * sizeof(float));
    std::memcpy(result.quality.data(), fitted.quality.ptr, pixels);
    out.add(result);
  };
  with_pipeline(open_device(), in.shape(), in.reads(), known, tuned.in_flight, [&](auto &line) {
    sheath::seal();
    line.stream(in.integrations(), tuned, read, write);
  });
}

void time_on_device(simulator &sky, std::uint32_t in_flight, std::vector<trial> &trials) {
  constexpr double enough_seconds = 0.1;
  with_pipeline(open_device(), sky.shape(), sky.reads(), sky.known(), in_flight, [&](auto &line) {
    const replay source(sky, line.work());
    for (trial &each : trials) {
      each.seconds = HUGE_VAL;
      for (int round = 0; round < 3; ++round) { // the first warms up, and tells how many integrations are enough
        const auto count = static_cast<std::uint32_t>(std::clamp(enough_seconds / each.seconds, 2.0, 1000.0));
        each.seconds = std::min(each.seconds, time_stream(line, source, count, each.tuned));
      }
    }
  });
}

} // namespace h2rg
