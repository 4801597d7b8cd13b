// The memory that the kernels keep on a device, and their launches.
#pragma once

#include "kernels.hpp"
#include "tuning.hpp"

namespace h2rg {

/// The proofs and the memory budget rest on these tests.
inline std::uint32_t within(std::uint32_t value, std::uint32_t least, std::uint32_t most) {
  if (value < least || value > most)
    sheath::fail("a size is beyond the pipeline's limits");
  return value;
}

inline axis within_limits(const axis &given) {
  return {within(given.size, 1, longest_side), within(given.leading, 0, reference_border),
          within(given.trailing, 0, reference_border)};
}

inline layout within_limits(const layout &given) {
  return {within_limits(given.columns), within_limits(given.rows), within(given.channel_width, 1, longest_side),
          within(given.channel_shift, 0, longest_side)};
}

enum class place { device, host };

/// A buffer of zeros.
template <class T, place Where = place::device>
USMBuffer<T> make_buffer(std::size_t count, sycl::queue &queue) {
  const USMBuffer<T> made =
      Where == place::device ? sheath::device_buffer<T>(count, queue) : sheath::host_buffer<T>(count, queue);
  queue.memset(made.ptr, 0, count * sizeof(T)).wait();
  return made;
}

template <place Where>
slope_buffers make_slope_buffers(std::size_t pixels, sycl::queue &queue) {
  return {make_buffer<float, Where>(pixels, queue), make_buffer<std::uint8_t, Where>(pixels, queue)};
}

template <class T>
USMBuffer<T> copy_to_device(std::vector<T> values, std::size_t count, sycl::queue &queue) {
  values.resize(count);
  const USMBuffer<T> made = sheath::device_buffer<T>(count, queue);
  queue.copy(values.data(), made.ptr, count).wait();
  return made;
}

template <class... T>
void free_buffers(const sycl::queue &queue, USMBuffer<T>... buffers) {
  (sycl::free(buffers.ptr, queue), ...);
}

inline std::vector<std::int16_t> by_power(const std::vector<linearity> &curves) {
  std::vector<std::int16_t> rows;
  for (const auto power : {&linearity::c1, &linearity::c2, &linearity::c3, &linearity::c4})
    for (const linearity &each : curves)
      rows.push_back(each.*power);
  return rows;
}

inline std::vector<screen> all_screens(const settings &with) {
  std::vector<screen> screens(most_groups);
  for (std::uint16_t earlier = 2; earlier < most_groups; ++earlier)
    screens[earlier] = screen_after(earlier, with);
  return screens;
}

class reducer {
public:
  /// For batches of up to `capacity` frames.
  reducer(const sycl::device &device, const layout &shape, const pattern &reads, const calibration &known,
          std::uint32_t capacity)
      : queue_(device, sycl::property::queue::in_order()), capacity_(within(capacity, 1, most_in_flight / 2)),
        frames_in_group_(within(reads.frames, 1, most_frames_in_group)),
        length_(within(reads.groups, 1, most_groups) * frames_in_group_) {
    in_.shape = within_limits(shape);
    in_.with = settings_of(reads, known);
    const std::size_t width = in_.shape.columns.size, height = in_.shape.rows.size;
    in_.bias = copy_to_device(known.bias, pixels(), queue_);
    in_.saturation = copy_to_device(known.saturation, width, queue_);
    in_.coefficients = copy_to_device(by_power(known.curves), 4 * width, queue_);
    in_.screens = copy_to_device(all_screens(in_.with), most_groups, queue_);
    measured_ = {make_buffer<std::int32_t>(capacity_ * width, queue_),
                 make_buffer<row_drift>(capacity_ * height, queue_)};
    const auto plane = [&] { return make_buffer<std::uint32_t>(pixels(), queue_); };
    kept_ = {plane(), plane(), plane(), plane(), plane(), make_buffer<std::uint8_t>(pixels(), queue_)};
  }

  reducer(const reducer &) = delete;

  ~reducer() {
    queue_.wait();
    free_buffers(queue_, in_.bias, in_.saturation, in_.coefficients, in_.screens, measured_.by_column, measured_.by_row,
                 kept_.groups, kept_.sums, kept_.highs, kept_.lows, kept_.offsets, kept_.quality);
  }

  sycl::queue &queue() { return queue_; }
  std::size_t pixels() const { return in_.shape.pixels(); }
  std::uint32_t capacity() const { return capacity_; }
  std::uint32_t length() const { return length_; } ///< of an integration, in frames

  batch checked(batch which) const {
    if (which.count < 1 || which.count > capacity_ || std::size_t{which.first} + which.count > length_)
      sheath::fail("a batch is too long, or lies outside its integration");
    return which;
  }

  /// Starts the work on a batch, once `arrival` is complete. An integration's last batch writes `out`.
  void reduce(const std::uint16_t *frames, batch which, const sycl::event &arrival, std::uint32_t group_size,
              const slope_buffers &out) {
    const std::size_t count = checked(which).count, items = within(group_size, 1, largest_group);
    const std::size_t width = in_.shape.columns.size, height = in_.shape.rows.size;
    const auto in_groups = [](std::size_t rows, std::size_t groups, std::size_t size) {
      return sycl::nd_range<2>({rows, groups * size}, {1, size});
    };
    queue_.submit([&](sycl::handler &group) {
      group.depends_on(arrival);
      const group_sums sums(reference_items, group), counts(reference_items, group);
      group.parallel_for<class top_and_bottom_reference>(
          in_groups(count, in_.shape.channels(), reference_items),
          [=, in = in_, by_column = measured_.by_column](sycl::nd_item<2> item) {
            measure_channel(item, in, frames, sums, counts, by_column);
          });
    });
    queue_.submit([&](sycl::handler &group) {
      const group_sums sums(reference_items, group);
      group.parallel_for<class side_reference>(
          in_groups(count, (height + rows_in_group - 1) / rows_in_group, reference_items),
          [=, in = in_, measured = measured_](sycl::nd_item<2> item) {
            measure_sides(item, in, frames, sums, measured);
          });
    });
    const progress at{which.count, static_cast<std::uint16_t>(which.first / frames_in_group_),
                      static_cast<std::uint16_t>(which.first % frames_in_group_), which.first == 0,
                      which.first + which.count == length_};
    queue_.parallel_for<class fit_ramps>(in_groups(height, (width + items - 1) / items, items),
                                         [=, in = in_, measured = measured_, kept = kept_](sycl::nd_item<2> item) {
                                           if (item.get_global_id(1) < in.shape.columns.size)
                                             fit_pixel(item.get_global_id(1), item.get_group(0), in, frames, measured,
                                                       at, kept, out);
                                         });
  }

private:
  sycl::queue queue_;
  std::uint32_t capacity_, frames_in_group_, length_;
  kernel_inputs in_{};
  drifts measured_{};
  carried_state kept_{};
};

} // namespace h2rg
