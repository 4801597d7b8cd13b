#include "on_device.hpp"

#include "../common/device_faults.hpp"
#include "stages.hpp"

#include <sheath/seal.hpp>

namespace motion {
namespace {

stage_graph graph;

/// Only the CPU has pipes, so another device is used only if it is asked for.
sycl::device choose_device() {
  return std::getenv("SHEATH_DEVICE") != nullptr ? sheath::chosen_device() : sycl::device(sycl::cpu_selector_v);
}

template <class T>
USMBuffer<T> zeros(std::size_t count, sycl::queue &queue) {
  const USMBuffer<T> made = sheath::host_buffer<T>(count, queue);
  queue.memset(made.ptr, 0, count * sizeof(T)).wait();
  return made;
}

void submit_without_pipes(sycl::queue &queue, frame_size size, int threshold, const rgb *current, const rgb *previous,
                          rgb *result) {
  queue.parallel_for<class mark_pixels>(sycl::range<2>(size.height, size.width), [=](sycl::id<2> at) {
    result[at[0] * size.pitch() + at[1]] = marked_pixel(current, previous, size, at[1], at[0], threshold);
  });
}

} // namespace

std::string mark_on_device(video_reader &in, int threshold, video_writer &out) {
  app::report_device_faults();
  sycl::queue queue(choose_device());
  const bool has_pipes = queue.get_device().has(sycl::aspect::ext_sheath_pipes);
  const frame_size size = in.size();
  const auto one = zeros<rgb>(size.pixels(), queue), other = zeros<rgb>(size.pixels(), queue);
  const auto result = zeros<rgb>(size.pixels(), queue);
  const auto current_rows = zeros<ycbcr_run>(2 * size.runs_in_row(), queue);
  const auto previous_rows = zeros<ycbcr_run>(2 * size.runs_in_row(), queue);
  sheath::seal();

  for_each_step(in, one.ptr, other.ptr, result.ptr, out, [&](const rgb *current, const rgb *previous) {
    if (has_pipes)
      graph.submit(queue, size, threshold, current, previous, result.ptr, current_rows, previous_rows);
    else
      submit_without_pipes(queue, size, threshold, current, previous, result.ptr);
    queue.wait();
  });

  for (void *each : std::initializer_list<void *>{one.ptr, other.ptr, result.ptr, current_rows.ptr, previous_rows.ptr})
    sycl::free(each, queue);
  return queue.get_device().get_info<sycl::info::device::name>();
}

} // namespace motion
