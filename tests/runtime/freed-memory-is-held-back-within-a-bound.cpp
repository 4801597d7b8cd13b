// RUN: sheath++ -I %root/tests --targets=cpu %s -o %t
// RUN: env SHEATH_DEVICE=cpu %t
// RUN: %if opencl %{ on-opencl %t %}
//
// What is held back never stands in the way of an allocation.
// RUN: env STAND_IN_MEGABYTES=50 on-stand-in %t 48
// RUN: (ulimit -d 200000 && env SHEATH_DEVICE=cpu SHEATH_CPU_THREADS=1 %t 70)
#include "sycl/check.hpp"

#include <set>

namespace {

constexpr std::size_t megabyte = 1 << 20;

/// The addresses that a loop of allocating and freeing is given.
std::set<void *> addresses_of(sycl::queue &queue, std::size_t bytes, int rounds) {
  std::set<void *> seen;
  for (int round = 0; round < rounds; ++round) {
    void *memory = sycl::malloc_device(bytes, queue);
    EXPECT(memory != nullptr);
    seen.insert(memory);
    sycl::free(memory, queue);
  }
  return seen;
}

} // namespace

int main(int argc, char **argv) {
  sycl::queue queue;
  if (argc > 1) {
    addresses_of(queue, 3 * megabyte, 6);
    addresses_of(queue, std::strtoul(argv[1], nullptr, 10) * megabyte, 2);
    return finish();
  }
  EXPECT(addresses_of(queue, 100, 257).size() == 257);
  EXPECT(addresses_of(queue, 100, 20'000).size() < 10'000);
  EXPECT(addresses_of(queue, 8 * megabyte, 4).size() == 4);
  EXPECT(addresses_of(queue, 8 * megabyte, 200).size() < 100);
  EXPECT(addresses_of(queue, 200 * megabyte, 4).size() == 4 || queue.get_backend() != sycl::backend::ext_sheath_cpu);
  return finish();
}
