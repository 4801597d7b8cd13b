// Times a small piece of work many times.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

template <class Work>
void measure(const char *name, int repeats, const Work &work) {
  std::vector<double> microseconds(repeats);
  for (int i = -repeats / 10; i < repeats; ++i) {
    const auto start = std::chrono::steady_clock::now();
    work();
    microseconds[std::max(i, 0)] =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(microseconds.begin(), microseconds.end());
  std::printf("  %-36s median %7.2f us, 99%% %7.2f us\n", name, microseconds[repeats / 2],
              microseconds[repeats * 99 / 100]);
}
