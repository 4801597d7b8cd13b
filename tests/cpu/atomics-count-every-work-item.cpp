// RUN: sheath++ --targets=cpu,spirv -std=c++20 %s -o %t && at-each-level %t | FileCheck %s
// RUN: %if opencl %{ on-opencl %t | FileCheck %s %}
// RUN: nm %t | FileCheck %s --check-prefix=VECTORS
#include "programs/launch.hpp"

#include <array>

int main() {
  constexpr auto relaxed = sycl::memory_order::relaxed;

  // CHECK: one address: 0 wrong
  long *totals = zeros<long>(4);
  launch<class together>(3, 70, [=](int id, int *) {
    if (id % 3 == 0)
      return;
    atomic<long, relaxed>(totals[0]) += id;
    atomic<long, relaxed>(totals[1]) -= 1;
    atomic<long, relaxed>(totals[2]).fetch_min(50L - id);
    atomic<long, relaxed>(totals[3]) |= 1L << id % 6;
  });
  compare("one address", totals, 4, [](int i) { return std::array{4761, -138, -18, 0b110110}[i]; });

  // Added one at a time, each of these ones is rounded away.
  // CHECK: reals: 0 wrong
  auto *reals = zeros<float>(2);
  reals[1] = 0x1p24F;
  launch<class rounded>(2, 64, [=](int id, int *) {
    atomic<float, relaxed>(reals[0]) += static_cast<float>(id);
    atomic<float, relaxed>(reals[1]) += 1;
  });
  compare("reals", reals, 2, [](int i) { return i == 0 ? 4032 : 0x1p24F; });

  // CHECK: tickets: 0 wrong
  int *next = zeros(1);
  int *taken = zeros(256);
  launch<class tickets>(4, 64, [=](int, int *) { ++taken[atomic(*next).fetch_add(1)]; });
  compare("tickets", taken, 256, [](int) { return 1; });

  // CHECK: local bins: 0 wrong
  launch<class bins>(1, 64, [=](int id, int *local) {
    local[id] = 0;
    __sheath_barrier(sheath::abi::fence_all);
    atomic(local[id / 8]) += 1;
    __sheath_barrier(sheath::abi::fence_all);
    taken[id] = local[id];
  });
  compare("local bins", taken, 64, [](int i) { return i < 8 ? 8 : 0; });

  // A loop that only tries again needs no other work-item's help, so it can run in lock step.
  // CHECK: retried: 0 wrong
  // VECTORS: retried.avx512.x16
  launch<class retried>(4, 64, [=](int id, int *) {
    int seen = 0;
    while (!atomic(*next).compare_exchange_weak(seen, seen + id)) {
    }
  });
  compare("retried", next, 1, [](int) { return 256 + 4 * 2016; });
}
