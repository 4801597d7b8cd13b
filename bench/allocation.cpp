// Times a loop that allocates, fills and frees. Build it with and without -fno-guards to see what holding back costs.
#include <sycl/sycl.hpp>

#include <chrono>
#include <cstdio>

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  for (const std::size_t bytes : {256UL, 1UL << 20, 16UL << 20, 100UL << 20}) {
    const int rounds = bytes > 1 << 20 ? 50 : 2000;
    const auto start = std::chrono::steady_clock::now();
    for (int round = 0; round < rounds; ++round) {
      void *memory = sycl::malloc_device(bytes, queue);
      queue.memset(memory, 1, bytes).wait();
      sycl::free(memory, queue);
    }
    const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
    std::printf("%9zu bytes: %7.1f us a round\n", bytes, took.count() / rounds);
  }
}
