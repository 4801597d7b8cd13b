// What the small tests share: memory that both sides can use, and launches that wait.
#pragma once

#include <sheath/abi/builtins.hpp>
#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstdio>

inline sycl::queue &cpu() {
  static sycl::queue queue(sycl::cpu_selector_v);
  return queue;
}

/// Lasts until the program ends.
template <class T = int>
T *zeros(std::size_t count) {
  T *memory = sycl::malloc_shared<T>(count, cpu());
  std::fill_n(memory, count, T{});
  return memory;
}

/// Runs `kernel(local id, local memory)` in each of `groups` groups of `size`, with an `int` for each work-item.
template <class Name, class Kernel>
void launch(std::size_t groups, std::size_t size, Kernel kernel) {
  cpu().submit([&](sycl::handler &commands) {
    const sycl::local_accessor<int> local(size, commands);
    commands.parallel_for<Name>(sycl::nd_range<1>(groups * size, size), [=](sycl::nd_item<1> item) {
      kernel(static_cast<int>(item.get_local_id(0)), &local[0]);
    });
  });
  cpu().wait();
}

/// Prints how many of the values are not what `expected(index)` says.
template <class T, class Expected>
void compare(const char *name, const T *values, int count, Expected expected) {
  int wrong = 0;
  for (int i = 0; i < count; ++i)
    wrong += values[i] == static_cast<T>(expected(i)) ? 0 : 1;
  std::printf("%s: %d wrong\n", name, wrong);
}

template <class T, sycl::memory_order Order = sycl::memory_order::acq_rel>
auto atomic(T &place) {
  return sycl::atomic_ref<T, Order, sycl::memory_scope::device>(place);
}
