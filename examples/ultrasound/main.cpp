// Forms images of a made-up cyst in speckle: ultrasound [STEPS]
// The first line of output is the result, the second the step times.
#include "ultrasound.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

namespace {

void make_echoes() {
  std::uint32_t noise = 1;
  for (int i = 0; i < scan_lines * samples_per_line; ++i) {
    noise = noise * 1664525U + 1013904223U;
    const int across = 10 * (i / samples_per_line - scan_lines / 2);
    const int along = i % samples_per_line - samples_per_line / 2;
    const bool in_cyst = across * across + along * along < 200 * 200;
    echoes[i] = static_cast<short>((static_cast<int>(noise >> 20) - 2048) / (in_cyst ? 100 : 1));
  }
}

void print_result() {
  std::uint32_t hash = 0;
  for (const unsigned char grey : image)
    hash = hash * 31U + grey;
  const int middle = image_size / 2;
  std::printf("cyst=%d tissue=%d image=%08x\n", image[middle * image_size + middle],
              image[(middle + 100) * image_size + middle], hash);
}

void print_times(std::vector<double> &ms) {
  std::sort(ms.begin(), ms.end());
  const double mean = std::accumulate(ms.begin(), ms.end(), 0.0) / ms.size();
  const double mean_square = std::inner_product(ms.begin(), ms.end(), ms.begin(), 0.0) / ms.size();
  std::printf("median_ms=%.4f mean_ms=%.4f sd_ms=%.4f p99_ms=%.4f\n", ms[ms.size() / 2], mean,
              std::sqrt(std::max(0.0, mean_square - mean * mean)), ms[ms.size() * 99 / 100]);
}

} // namespace

int main(int argc, char **argv) {
  constexpr int warm_up_steps = 20;
  const long steps = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1;
  if (steps < 1) {
    std::fprintf(stderr, "usage: ultrasound [STEPS]\n");
    return 2;
  }
  make_echoes();
  std::vector<double> ms;
  for (long step = -warm_up_steps; step < steps; ++step) {
    const auto start = std::chrono::steady_clock::now();
    form_image();
    if (step >= 0)
      ms.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  print_result();
  print_times(ms);
}
