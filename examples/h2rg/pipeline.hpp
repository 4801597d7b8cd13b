// Frames stream through two queues: one copies a batch in, while the other works on the batch before and copies its
// slopes out.
#pragma once

#include "reducer.hpp"

namespace h2rg {

/// `Frames` is where the kernels read frames and write slopes. If that is the host's memory, nothing is copied.
template <place Frames>
class pipeline {
public:
  /// Allocates all that it will ever use.
  pipeline(const sycl::device &device, const layout &shape, const pattern &reads, const calibration &known,
           std::uint32_t most_frames_in_flight)
      : work_(device, shape, reads, known, most_frames_in_flight / 2),
        uploads_(work_.queue().get_context(), device, sycl::property::queue::in_order()),
        on_host_(make_buffers<place::host>()) {
    if constexpr (copies)
      on_device_ = make_buffers<place::device>();
  }

  pipeline(const pipeline &) = delete;

  ~pipeline() {
    free_buffers(uploads_, on_host_.even, on_host_.odd, on_host_.out.slopes, on_host_.out.quality);
    if constexpr (copies)
      free_buffers(uploads_, on_device_.even, on_device_.odd, on_device_.out.slopes, on_device_.out.quality);
  }

  reducer &work() { return work_; }

  /// Reduces one integration after another, and returns when all is done.
  ///
  /// `source(batch, room, pixels)` gives the address of a batch's frames in pinned memory, for which it may use `room`.
  /// `sink(slope_buffers, pixels)` is lent the result of each integration in turn.
  template <class Source, class Sink>
  void stream(std::uint32_t integrations, tuning tuned, const Source &source, const Sink &sink) {
    const std::uint32_t longest = within(tuned.in_flight / 2, 1, work_.capacity());
    const std::size_t pixels = work_.pixels();
    std::uint32_t submitted = 0, first = 0;
    const auto finish_earlier_batch = [&] {
      work_.queue().wait();
      if (first == 0 && submitted > 0)
        sink(on_host_.out, pixels);
    };
    const auto advance = [&](USMBuffer<std::uint16_t> room, USMBuffer<std::uint16_t> device_room) {
      const batch next = work_.checked({first, std::min(longest, work_.length() - first)});
      const std::uint16_t *frames = source(next, room, pixels);
      const sycl::event arrival = copies ? uploads_.copy(frames, device_room.ptr, next.count * pixels) : sycl::event();
      finish_earlier_batch();
      work_.reduce(copies ? device_room.ptr : frames, next, arrival, tuned.group_size,
                   copies ? on_device_.out : on_host_.out);
      first += next.count;
      if (first < work_.length())
        return;
      if constexpr (copies) {
        work_.queue().copy(on_device_.out.slopes.ptr, on_host_.out.slopes.ptr, pixels);
        work_.queue().copy(on_device_.out.quality.ptr, on_host_.out.quality.ptr, pixels);
      }
      first = 0;
      ++submitted;
    };
    while (submitted < integrations) {
      advance(on_host_.even, on_device_.even);
      if (submitted == integrations)
        break;
      advance(on_host_.odd, on_device_.odd);
    }
    finish_earlier_batch();
  }

private:
  static constexpr bool copies = Frames == place::device;

  /// Room for two batches and a result.
  struct buffers {
    USMBuffer<std::uint16_t> even, odd;
    slope_buffers out;
  };

  template <place Where>
  buffers make_buffers() {
    const std::size_t in_batch = work_.capacity() * work_.pixels();
    return {make_buffer<std::uint16_t, Where>(in_batch, uploads_),
            make_buffer<std::uint16_t, Where>(in_batch, uploads_), make_slope_buffers<Where>(work_.pixels(), uploads_)};
  }

  reducer work_;
  sycl::queue uploads_;
  buffers on_host_, on_device_{};
};

/// Calls `use` with the pipeline that suits the device.
template <class Use>
void with_pipeline(const sycl::device &device, const layout &shape, const pattern &reads, const calibration &known,
                   std::uint32_t most_frames_in_flight, const Use &use) {
  if (device.is_cpu()) {
    pipeline<place::host> line(device, shape, reads, known, most_frames_in_flight);
    use(line);
  } else {
    pipeline<place::device> line(device, shape, reads, known, most_frames_in_flight);
    use(line);
  }
}

} // namespace h2rg
