#pragma once

#include <sycl/sycl.hpp>

#include <cstdio>

/// Prints what comes of some commands.
template <class Commands>
void attempt(sycl::queue &queue, const char *label, Commands submit) {
  try {
    submit();
    queue.wait();
    std::printf("%s: passes\n", label);
  } catch (const sycl::exception &stopped) {
    std::printf("%s: %s\n", label, stopped.what());
  }
}
