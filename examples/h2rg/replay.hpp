// Timing the pipeline without files.
#pragma once

#include "pipeline.hpp"
#include "simulator.hpp"

#include <chrono>
#include <cstring>

namespace h2rg {

/// One simulated integration in pinned memory. As a source of frames, it gives that integration again and again.
class replay {
public:
  replay(simulator &sky, reducer &work)
      : queue_(work.queue()), frames_(make_buffer<std::uint16_t, place::host>(work.length() * work.pixels(), queue_)) {
    for (std::uint32_t frame = 0; frame < work.length(); ++frame)
      std::memcpy(frames_.ptr + frame * work.pixels(), sky.next_frame().data(), work.pixels() * sizeof *frames_.ptr);
  }
  replay(const replay &) = delete;
  ~replay() { free_buffers(queue_, frames_); }

  USMBuffer<std::uint16_t> frames() const { return frames_; }

  const std::uint16_t *operator()(batch which, USMBuffer<std::uint16_t> /*room*/, std::size_t pixels) const {
    return frames_.ptr + which.first * pixels;
  }

private:
  sycl::queue queue_;
  USMBuffer<std::uint16_t> frames_;
};

/// The seconds that each integration takes, from the host's memory back to it, in a stream of `integrations`.
template <place Frames>
double time_stream(pipeline<Frames> &line, const replay &source, std::uint32_t integrations, tuning tuned) {
  const auto start = std::chrono::steady_clock::now();
  line.stream(integrations, tuned, source, [](const slope_buffers &, std::size_t) {});
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / integrations;
}

} // namespace h2rg
