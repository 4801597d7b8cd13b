// RUN: sheath++ --targets=cpu -std=c++20 %s -o %t && at-each-level %t | FileCheck %s
// RUN: objdump -d %t | FileCheck %s --check-prefix=CODE
// CHECK-COUNT-3: : 0 wrong
// CODE: vmovnt
#include "programs/launch.hpp"

constexpr int count = (9 << 20) + 5;

void check(const char *name, int *out, int gap) {
  std::fill_n(out, count + 1, 0);
  cpu().parallel_for(count, [=](std::size_t i) {
    if (static_cast<int>(i) % gap != 0)
      out[i] = static_cast<int>(i);
  });
  cpu().wait();
  compare(name, out, count + 1, [&](int i) { return i < count && i % gap != 0 ? i : 0; });
}

int main() {
  int *out = zeros(count + 2);
  check("aligned", out, count);
  check("not aligned", out + 1, count);
  check("with gaps", out, 100);
}
