// Programs written for other implementations use these without including them.
// RUN: sheath++ -std=c++17 -fsyntax-only %s
#include <sycl/sycl.hpp>

long microseconds_to_lock(std::mutex &lock) {
  const auto start = std::chrono::high_resolution_clock::now();
  const std::scoped_lock held(lock);
  return std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::high_resolution_clock::now() - start)
      .count();
}
