#include "baseline.hpp"

#include "stages.cuh"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace h2rg {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "baseline: %s\n", cudaGetErrorString(status));
    std::exit(1);
  }
}

/// What a frame in flight needs.
struct lane {
  cudaStream_t stream;
  cudaEvent_t accumulated; ///< its latest frame is in the sums, so the next may follow
  shorts *raw, *linear, *level;
  drifts *by_column;
  bytes *marks;
};

struct device_state {
  unsigned width, height, quads;
  pattern reads;
  settings with;
  lane even, odd;
  shorts *bias, *counts, *frames, *host_frames;
  linearity *curves;
  std::uint16_t *limits;
  words *group, *sums, *highs, *lows, *offsets;
  bytes *flags, *quality, *host_quality;
  quad<float> *slopes, *host_slopes;
  cudaEvent_t copied_out;
};

unsigned blocks_for(unsigned threads) { return (threads + block_size - 1) / block_size; }

void open_lane(lane &made, unsigned width, unsigned quads) {
  check(cudaStreamCreate(&made.stream));
  check(cudaEventCreateWithFlags(&made.accumulated, cudaEventDisableTiming));
  check(cudaMalloc(&made.raw, quads * sizeof(shorts)));
  check(cudaMalloc(&made.linear, quads * sizeof(shorts)));
  check(cudaMalloc(&made.level, quads * sizeof(shorts)));
  check(cudaMalloc(&made.by_column, width / 4 * sizeof(drifts)));
  check(cudaMalloc(&made.marks, quads * sizeof(bytes)));
}

void close_lane(lane &used) {
  check(cudaFree(used.raw));
  check(cudaFree(used.linear));
  check(cudaFree(used.level));
  check(cudaFree(used.by_column));
  check(cudaFree(used.marks));
  check(cudaEventDestroy(used.accumulated));
  check(cudaStreamDestroy(used.stream));
}

void open(device_state &on, const calibration &known, const std::vector<std::uint16_t> &frames) {
  const std::size_t quads = on.quads, frame_bytes = on.reads.length() * quads * sizeof(shorts);
  std::vector<linearity> curves(on.width / usual_channel_width);
  std::vector<std::uint16_t> limits(curves.size());
  for (unsigned channel = 0; channel < curves.size(); ++channel) {
    curves[channel] = known.curves[channel * usual_channel_width];
    limits[channel] = known.saturation[channel * usual_channel_width];
  }
  open_lane(on.even, on.width, on.quads);
  open_lane(on.odd, on.width, on.quads);
  check(cudaEventCreateWithFlags(&on.copied_out, cudaEventDisableTiming));
  check(cudaMalloc(&on.bias, quads * sizeof(shorts)));
  check(cudaMalloc(&on.curves, curves.size() * sizeof(linearity)));
  check(cudaMalloc(&on.limits, limits.size() * sizeof(std::uint16_t)));
  check(cudaMalloc(&on.frames, frame_bytes));
  check(cudaMalloc(&on.group, quads * sizeof(words)));
  check(cudaMalloc(&on.sums, quads * sizeof(words)));
  check(cudaMalloc(&on.offsets, quads * sizeof(words)));
  check(cudaMalloc(&on.highs, quads * sizeof(words)));
  check(cudaMalloc(&on.lows, quads * sizeof(words)));
  check(cudaMalloc(&on.counts, quads * sizeof(shorts)));
  check(cudaMalloc(&on.flags, quads * sizeof(bytes)));
  check(cudaMalloc(&on.slopes, quads * sizeof(quad<float>)));
  check(cudaMalloc(&on.quality, quads * sizeof(bytes)));
  check(cudaMallocHost(&on.host_frames, frame_bytes));
  check(cudaMallocHost(&on.host_slopes, quads * sizeof(quad<float>)));
  check(cudaMallocHost(&on.host_quality, quads * sizeof(bytes)));
  std::memcpy(on.host_frames, frames.data(), frame_bytes);
  check(cudaMemcpy(on.frames, on.host_frames, frame_bytes, cudaMemcpyHostToDevice));
  check(cudaMemcpy(on.bias, known.bias.data(), quads * sizeof(shorts), cudaMemcpyHostToDevice));
  check(cudaMemcpy(on.curves, curves.data(), curves.size() * sizeof(linearity), cudaMemcpyHostToDevice));
  check(cudaMemcpy(on.limits, limits.data(), limits.size() * sizeof(std::uint16_t), cudaMemcpyHostToDevice));
}

void close(device_state &on) {
  check(cudaFree(on.bias));
  check(cudaFree(on.curves));
  check(cudaFree(on.limits));
  check(cudaFree(on.frames));
  check(cudaFree(on.group));
  check(cudaFree(on.sums));
  check(cudaFree(on.offsets));
  check(cudaFree(on.highs));
  check(cudaFree(on.lows));
  check(cudaFree(on.counts));
  check(cudaFree(on.flags));
  check(cudaFree(on.slopes));
  check(cudaFree(on.quality));
  check(cudaFreeHost(on.host_frames));
  check(cudaFreeHost(on.host_slopes));
  check(cudaFreeHost(on.host_quality));
  check(cudaEventDestroy(on.copied_out));
  close_lane(on.even);
  close_lane(on.odd);
}

/// The stages up to the references run beside the other lane's. The rest wait for the frame before.
void submit_frame(const device_state &on, const lane &own, const lane &other, unsigned frame, bool from_host) {
  const unsigned row_quads = on.width / 4, blocks = blocks_for(on.quads);
  const std::size_t start = std::size_t{frame} * on.quads;
  const auto earlier = static_cast<std::uint16_t>(frame / on.reads.frames);
  const bool ends_group = (frame + 1) % on.reads.frames == 0;
  if (from_host)
    check(cudaMemcpyAsync(own.raw, on.host_frames + start, on.quads * sizeof(shorts), cudaMemcpyHostToDevice,
                          own.stream));
  correct<<<dim3(blocks_for(row_quads), on.height), block_size, 0, own.stream>>>(
      row_quads, from_host ? own.raw : on.frames + start, on.bias, on.curves, on.limits, on.with.pedestal, own.linear,
      own.marks);
  measure_channels<<<on.width / usual_channel_width, usual_channel_width, 0, own.stream>>>(
      on.width, on.height, reinterpret_cast<const std::uint16_t *>(own.linear), on.with.pedestal,
      reinterpret_cast<std::int32_t *>(own.by_column));
  subtract_references<<<dim3(blocks_for(row_quads), on.height / band_rows), block_size, 0, own.stream>>>(
      row_quads, on.height, own.linear, own.by_column, on.with.pedestal, own.level);

  check(cudaStreamWaitEvent(own.stream, other.accumulated, 0));
  if (on.reads.frames > 1)
    co_add<<<blocks, block_size, 0, own.stream>>>(on.quads, frame % on.reads.frames == 0, ends_group, on.reads.frames,
                                                  own.level, own.marks, on.group);
  if (ends_group && earlier >= 2)
    find_cosmic_rays<<<blocks, block_size, 0, own.stream>>>(on.quads, earlier, screen_after(earlier, on.with), on.with,
                                                            own.level, on.sums, on.highs, on.lows, on.flags, own.marks,
                                                            on.offsets);
  if (ends_group)
    fit<<<blocks, block_size, 0, own.stream>>>(on.quads, earlier, own.level, own.marks, on.offsets, on.sums, on.highs,
                                               on.lows, on.counts, on.flags);
  const bool is_last = frame + 1 == on.reads.length();
  if (is_last) {
    check(cudaStreamWaitEvent(own.stream, on.copied_out, 0));
    find_slopes<<<blocks, block_size, 0, own.stream>>>(on.quads, on.with, on.highs, on.lows, on.offsets, on.counts,
                                                       on.flags, on.slopes, on.quality);
  }
  check(cudaGetLastError());
  check(cudaEventRecord(own.accumulated, own.stream));
  if (is_last && from_host) {
    check(
        cudaMemcpyAsync(on.host_slopes, on.slopes, on.quads * sizeof(quad<float>), cudaMemcpyDeviceToHost, own.stream));
    check(cudaMemcpyAsync(on.host_quality, on.quality, on.quads * sizeof(bytes), cudaMemcpyDeviceToHost, own.stream));
    check(cudaEventRecord(on.copied_out, own.stream));
  }
}

double time_integrations(const device_state &on, unsigned count, bool from_host) {
  const auto start = std::chrono::steady_clock::now();
  const unsigned length = on.reads.length();
  for (unsigned frame = 0; frame < count * length; frame += 2) {
    submit_frame(on, on.even, on.odd, frame % length, from_host);
    if (frame + 1 < count * length)
      submit_frame(on, on.odd, on.even, (frame + 1) % length, from_host);
  }
  check(cudaDeviceSynchronize());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / count;
}

} // namespace

baseline_times run_baseline(const layout &shape, const pattern &reads, const calibration &known,
                            const std::vector<std::uint16_t> &frames, std::uint32_t repeats, slope_image &result) {
  const unsigned channels = shape.columns.size / usual_channel_width, bands = shape.rows.size / band_rows;
  const unsigned groups = reads.groups, in_group = reads.frames;
  if (channels < 1 || channels > 128 || bands < 2 || bands > 2048 || groups < 1 || groups > 64 || in_group < 1 ||
      in_group > 64)
    check(cudaErrorInvalidValue);
  device_state on{};
  on.width = channels * usual_channel_width;
  on.height = bands * band_rows;
  on.quads = channels * (usual_channel_width / 4) * on.height;
  on.reads = {groups, in_group, reads.group_time};
  on.with = settings_of(reads, known);
  open(on, known, frames);
  time_integrations(on, 1, true);
  baseline_times times;
  times.from_host = time_integrations(on, repeats, true);
  times.on_device = time_integrations(on, repeats, false);
  std::memcpy(result.slopes.data(), on.host_slopes, on.quads * sizeof(quad<float>));
  std::memcpy(result.quality.data(), on.host_quality, on.quads * sizeof(bytes));
  close(on);
  return times;
}

} // namespace h2rg
