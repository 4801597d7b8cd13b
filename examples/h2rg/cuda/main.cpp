// Times the CUDA baseline on a simulated integration, and compares its bits with the reference's.
//
//   nvcc -O3 -std=c++20 -arch=native baseline.cu main.cpp ../sequential.cpp ../simulator.cpp -o baseline
//   ./baseline SIDE GROUPS FRAMES REPEATS
#include "../sequential.hpp"
#include "../simulator.hpp"
#include "baseline.hpp"

#include <cstdio>
#include <cstdlib>

int main(int argc, char **argv) {
  if (argc != 5) {
    std::fputs("usage: baseline SIDE GROUPS FRAMES REPEATS\n", stderr);
    return 2;
  }
  const long side = std::strtol(argv[1], nullptr, 10), groups = std::strtol(argv[2], nullptr, 10);
  const long frames = std::strtol(argv[3], nullptr, 10), repeats = std::strtol(argv[4], nullptr, 10);
  if (side < 64 || side > 8192 || side % 64 != 0 || groups < 1 || groups > 64 || frames < 1 || frames > 64 ||
      repeats < 1 || repeats > 100000) {
    std::fputs("baseline: the side is a multiple of 64 up to 8192, and groups and frames are from 1 to 64\n", stderr);
    return 2;
  }
  h2rg::scene wanted;
  wanted.width = wanted.height = side;
  wanted.groups = groups;
  wanted.frames = frames;
  h2rg::simulator sky(wanted);
  h2rg::sequential reference(sky.shape(), sky.reads(), sky.known());
  std::vector<std::uint16_t> integration;
  for (long frame = 0; frame < groups * frames; ++frame) {
    const std::vector<std::uint16_t> &next = sky.next_frame();
    reference.add_frame(next.data());
    integration.insert(integration.end(), next.begin(), next.end());
  }

  h2rg::slope_image result(sky.shape().pixels());
  const h2rg::baseline_times times = run_baseline(sky.shape(), sky.reads(), sky.known(), integration, repeats, result);
  const bool is_same = result.has_bits_of(reference.result());
  std::printf("same_bits=%d from_host_ms=%.4f on_device_ms=%.4f\n", is_same ? 1 : 0, 1000 * times.from_host,
              1000 * times.on_device);
  return is_same ? 0 : 1;
}
