// RUN: sheath++ --targets=cpu -std=c++20 %s -o %t && at-each-level %t
// RUN: not --crash %t fail 2>&1 | FileCheck %s
// RUN: nm %t | FileCheck %s --check-prefix=VECTORS
#include "programs/launch.hpp"

#include <cassert>

// CHECK: values[id] == 0
// VECTORS: asserting.avx512
int main(int argc, char ** /*argv*/) {
  int *values = zeros(64);
  values[41] = argc - 1;
  launch<class asserting>(1, 64, [=](int id, int *local) {
    assert(values[id] == 0);
    local[id] = id;
    __sheath_barrier(sheath::abi::fence_all);
    values[id] = local[63 - id];
  });
  return values[1] == 62 ? 0 : 1;
}
