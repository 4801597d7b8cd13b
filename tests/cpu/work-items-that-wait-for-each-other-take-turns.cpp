// RUN: sheath++ --targets=cpu,spirv -std=c++20 %s -o %t && at-each-level %t | FileCheck %s
// RUN: %if opencl %{ on-opencl %t | FileCheck %s %}
// RUN: sheath++ --targets=cpu -std=c++20 -O0 %s -o %t.plain && %t.plain | FileCheck %s
#include "programs/launch.hpp"

int main() {
  // CHECK: lock: 0 wrong
  int *lock = zeros(1);
  int *count = zeros(1);
  launch<class locked>(4, 64, [=](int, int *) {
    while (atomic(*lock).exchange(1) != 0) {
    }
    ++*count;
    atomic(*lock).store(0);
  });
  compare("lock", count, 1, [](int) { return 256; });

  // CHECK: lock with a flag: 0 wrong
  launch<class flagged>(4, 64, [=](int, int *) {
    for (bool done = false; !done;) {
      int expected = 0;
      if (atomic(*lock).compare_exchange_strong(expected, 1)) {
        --*count;
        atomic(*lock).store(0);
        done = true;
      }
    }
  });
  compare("lock with a flag", count, 1, [](int) { return 0; });

  // The last work-item goes first.
  // CHECK: backwards: 0 wrong
  int *order = zeros(96);
  launch<class backwards>(1, 96, [=](int id, int *) {
    while (atomic(*count).load() != 95 - id) {
    }
    order[id] = atomic(*count).fetch_add(1);
  });
  compare("backwards", order, 96, [](int id) { return 95 - id; });

  // CHECK: volatile flag: 0 wrong
  launch<class polled>(1, 64, [=](int id, int *local) {
    volatile int *flag = local;
    if (id == 0)
      *flag = 0;
    __sheath_barrier(sheath::abi::fence_all);
    if (id == 63)
      *flag = 7;
    while (*flag == 0) {
    }
    order[id] = *flag;
  });
  compare("volatile flag", order, 64, [](int) { return 7; });
}
