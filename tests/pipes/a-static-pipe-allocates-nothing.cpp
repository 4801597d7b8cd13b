// RUN: sheath++ -O0 --targets=cpu,compute_75 %s -o %t
// RUN: env SHEATH_DEVICE=cpu %t
// RUN: on-stand-in %t | FileCheck %s
// CHECK: this device has no pipes
#include "../sycl/check.hpp"

#include <sheath/seal.hpp>

#include <atomic>

extern "C" void *__libc_malloc(std::size_t);
extern "C" void *__libc_calloc(std::size_t, std::size_t);

namespace {

std::atomic<long> allocations = 0;

constinit sycl::static_pipe<int, 3> global;

template <class From, class To>
void relay(sycl::queue &queue, From &from, To &to, int *out) {
  constexpr auto blocking = sycl::target::blocking_pipe;
  queue.submit([&](sycl::handler &group) {
    const auto first = from.template get_access<sycl::access_mode::write, blocking>(group);
    const auto second = to.template get_access<sycl::access_mode::read, blocking>(group);
    group.single_task([=] {
      for (int i = 0; i <= 8; ++i)
        first << i, second >> out[i];
    });
  });
  queue.submit([&](sycl::handler &group) {
    const auto first = from.template get_access<sycl::access_mode::read, blocking>(group);
    const auto second = to.template get_access<sycl::access_mode::write, blocking>(group);
    group.single_task([=] {
      for (int i = 0; i <= 8; ++i)
        second << 2 * first.read();
    });
  });
}

} // namespace

extern "C" void *malloc(std::size_t bytes) {
  ++allocations;
  return __libc_malloc(bytes);
}

extern "C" void *calloc(std::size_t count, std::size_t bytes) {
  ++allocations;
  return __libc_calloc(count, bytes);
}

int main() {
  sycl::queue queue;
  const shared_array<int> out(queue, 9), too_short(queue, 4);
  if (!queue.get_device().has(sycl::aspect::ext_sheath_pipes)) {
    try {
      relay(queue, global, global, out.data);
    } catch (const sycl::exception &error) {
      std::puts(error.code() == sycl::errc::feature_not_supported ? error.what() : "another error");
    }
    return 0;
  }

  sheath::seal();
  const long before = allocations;
  {
    sycl::static_pipe<int, 1> local;
    relay(queue, global, local, out.data);
  }
  EXPECT(allocations == before && out[8] == 16);

  // The failed check is reported, and not the deadlock that follows from it.
  sycl::static_pipe<int, 1> local;
  relay(queue, global, local, too_short.data);
  try {
    queue.wait();
    EXPECT(false);
  } catch (const sycl::exception &error) {
    EXPECT(std::strstr(error.what(), "out of bounds") != nullptr);
  }
  return finish();
}
