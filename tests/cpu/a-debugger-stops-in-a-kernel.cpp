// REQUIRES: gdb
// RUN: sheath++ --targets=cpu -std=c++20 -O0 -g %s -o %t
// RUN: gdb -nx -batch -ex 'break %{s:basename}:17 if id == 5' -ex run -ex 'print doubled' -ex 'print kept' %t \
// RUN:   | FileCheck %s
// RUN: sheath++ --targets=cpu -std=c++20 -O2 -g %s -o %t && at-each-level %t
#include "programs/launch.hpp"

// CHECK: $1 = 10
// CHECK: $2 = {5, 6}
int main() {
  int *out = zeros(8);
  launch<class stepped>(1, 8, [=](int id, int *) {
    const int doubled = 2 * id;
    int kept[2] = {id, id + 1};
    __sheath_barrier(sheath::abi::fence_all);
    const int chosen = kept[id % 2];
    out[id] = doubled + chosen;
  });
  return out[5] == 16 ? 0 : 1;
}
