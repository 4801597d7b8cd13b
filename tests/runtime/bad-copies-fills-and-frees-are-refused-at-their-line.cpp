// RUN: sheath++ --targets=cpu %s -o %t
// RUN: env SHEATH_DEVICE=cpu %t | FileCheck %s
// RUN: on-stand-in %t | FileCheck %s
// RUN: %if opencl %{ on-opencl %t | FileCheck %s %}
#include <sheath/pin.hpp>
#include <sycl/sycl.hpp>

#include <cstdio>

namespace {

template <class Action>
void attempt(Action action) {
  try {
    action();
    std::puts("accepted");
  } catch (const sycl::exception &refusal) {
    std::puts(refusal.what());
  }
}

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  static int host[200];
  int *data = sycl::malloc_device<int>(100, queue);
  const sheath::pinned_range partly(queue, host, 8);

  attempt([&] { queue.copy(host, data, 100), queue.fill(data + 99, 1, 1), queue.memset(data + 100, 0, 0); });
  // CHECK: accepted
  attempt([&] { queue.copy(host, data, 101); });
  // CHECK-NEXT: line.cpp:[[@LINE-1]]: out of bounds: a copy writes 404 bytes, from byte 0 of an allocation of 400
  attempt([&] { queue.memcpy(host, data + 100, 1); });
  // CHECK-NEXT: line.cpp:[[@LINE-1]]: out of bounds: a copy reads 1 bytes, from byte 400 of an allocation of 400
  attempt([&] { queue.memset(data - 1, 0, 8); });
  // CHECK-NEXT: line.cpp:[[@LINE-1]]: out of bounds: a fill writes 8 bytes, from 4 before an allocation
  attempt([&] { queue.submit([&](sycl::handler &handler) { handler.fill(data + 1, 7, 100); }); });
  // CHECK-NEXT: line.cpp:[[@LINE-1]]: out of bounds: a fill writes 400 bytes, from byte 4 of an allocation of 400
  attempt([&] { sycl::free(data + 1, queue); });
  // CHECK-NEXT: line.cpp:[[@LINE-1]]: free of a pointer to byte 4 of an allocation of 400, not to its start
  attempt([&] { sycl::free(host, queue); });
  // CHECK-NEXT: line.cpp:[[@LINE-1]]: {{.+}} is not the start of a live USM allocation

  queue.wait();
  sycl::free(data, queue);
  int *next = sycl::malloc_device<int>(100, queue);
  attempt([&] { queue.copy(data, next, 1); });
  // CHECK-NEXT: line.cpp:[[@LINE-1]]: use after free: a copy reads 4 bytes {{.*}} freed at {{.*}}line.cpp:[[@LINE-3]]
  attempt([&] { sycl::free(data, queue); });
  // CHECK-NEXT: line.cpp:[[@LINE-1]]: double free {{.*}} freed at {{.*}}line.cpp:[[@LINE-5]]
  attempt([&] { sycl::free(next, queue); });
  // CHECK-NEXT: accepted
}
