// Times the H2RG pipeline on the default device beside the sequential reference, and compares their bits.
//
//   measure SIDE GROUPS FRAMES [IN_FLIGHT GROUP_SIZE]
#include "../../examples/h2rg/replay.hpp"
#include "../../examples/h2rg/sequential.hpp"

namespace {

using namespace h2rg;

/// The median seconds of one call of `run(1)`, from five rounds of about a tenth of a second.
template <class Run>
double seconds_for(const Run &run) {
  const auto time = [&](std::uint32_t count) {
    const auto start = std::chrono::steady_clock::now();
    run(count);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / count;
  };
  time(1);
  const auto count = static_cast<std::uint32_t>(std::clamp(0.1 / time(1), 1.0, 2000.0));
  double rounds[5];
  for (double &each : rounds)
    each = time(count);
  std::ranges::sort(rounds);
  return rounds[2];
}

void print(const char *name, double seconds) { std::printf("%s_ms=%.4f ", name, 1000 * seconds); }

/// For a device with memory of its own: its copies alone, in and then both ways, and frames that are there already.
void measure_device(reducer &work, const replay &source, tuning tuned) {
  sycl::queue &queue = work.queue();
  const USMBuffer<std::uint16_t> pinned = source.frames(), frames = make_buffer<std::uint16_t>(pinned.size, queue);
  const slope_buffers out = make_slope_buffers<place::device>(work.pixels(), queue);
  print("copy", seconds_for([&](std::uint32_t count) {
          for (std::uint32_t each = 0; each < count; ++each)
            queue.copy(pinned.ptr, frames.ptr, pinned.size);
          queue.wait();
        }));
  sycl::queue other(queue.get_context(), queue.get_device(), sycl::property::queue::in_order());
  const slope_buffers back = make_slope_buffers<place::host>(work.pixels(), other);
  print("both_copies", seconds_for([&](std::uint32_t count) {
          for (std::uint32_t each = 0; each < count; ++each) {
            queue.copy(pinned.ptr, frames.ptr, pinned.size);
            other.copy(out.slopes.ptr, back.slopes.ptr, work.pixels());
            other.copy(out.quality.ptr, back.quality.ptr, work.pixels());
          }
          queue.wait();
          other.wait();
        }));
  print("on_device", seconds_for([&](std::uint32_t count) {
          for (std::uint32_t each = 0; each < count; ++each)
            for (std::uint32_t first = 0; first < work.length(); first += work.capacity())
              work.reduce(frames.ptr + first * work.pixels(), {first, std::min(work.capacity(), work.length() - first)},
                          {}, tuned.group_size, out);
          queue.wait();
        }));
  free_buffers(queue, frames, out.slopes, out.quality, back.slopes, back.quality);
}

template <place Frames>
bool measure(pipeline<Frames> &line, simulator &sky, tuning tuned) {
  const replay source(sky, line.work());
  const std::size_t pixels = line.work().pixels();

  sequential reference(sky.shape(), sky.reads(), sky.known());
  print("sequential", seconds_for([&](std::uint32_t count) {
          for (std::uint32_t frame = 0; frame < count * sky.reads().length(); ++frame)
            reference.add_frame(source.frames().ptr + frame % sky.reads().length() * pixels);
        }));

  // A stream is long enough for its first copy in and its last copy out, which nothing hides, to matter little.
  const std::uint32_t least = Frames == place::device ? std::max(2U, 200 / sky.reads().length()) : 1;
  print("from_host",
        seconds_for([&](std::uint32_t count) { time_stream(line, source, count * least, tuned); }) / least);
  if (Frames == place::device)
    measure_device(line.work(), source, tuned);

  slope_image result(pixels);
  bool is_same = true;
  line.stream(3, tuned, source, [&](const slope_buffers &fitted, std::size_t) {
    std::copy_n(fitted.slopes.ptr, pixels, result.slopes.begin());
    std::copy_n(fitted.quality.ptr, pixels, result.quality.begin());
    is_same &= result.has_bits_of(reference.result());
  });
  std::printf("same_bits=%d\n", is_same ? 1 : 0);
  return is_same;
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 4 && argc != 6)
    sheath::fail("usage: measure SIDE GROUPS FRAMES [IN_FLIGHT GROUP_SIZE]");
  const auto number = [&](int at) { return static_cast<std::uint32_t>(std::strtoul(argv[at], nullptr, 10)); };
  simulator sky({.width = number(1), .height = number(1), .groups = number(2), .frames = number(3)});
  const tuning tuned = argc == 6 ? tuning{number(4), number(5)} : usual_tuning(sky.shape());
  bool is_same = false;
  with_pipeline(sheath::chosen_device(), sky.shape(), sky.reads(), sky.known(), tuned.in_flight,
                [&](auto &line) { is_same = measure(line, sky, tuned); });
  return is_same ? 0 : 1;
}
