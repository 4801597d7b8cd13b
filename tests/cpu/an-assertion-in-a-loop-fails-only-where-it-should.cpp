// A test before the loop stands in for the assertion, and must let through nothing that it would stop.
// RUN: sheath++ --targets=cpu -std=c++20 %s -o %t
// RUN: at-each-level %t 0 4000 | FileCheck %s
// RUN: not --crash %t 0 3999 2>&1 | FileCheck %s --check-prefix=FAILS
// RUN: not --crash %t -1 4000 2>&1 | FileCheck %s --check-prefix=FAILS
// CHECK: sums: 0 wrong
// FAILS: at < limit
#include "programs/launch.hpp"

#include <cassert>
#include <string>

int main(int /*count*/, char **arguments) {
  const int first = std::stoi(arguments[1]);
  const std::size_t limit = std::stoi(arguments[2]);
  int length = 40; // not a constant, so that the loop stays
  int *ones = zeros(4200) + 100;
  std::fill_n(ones, 4000, 1);
  int *sums = zeros(100);
  cpu().parallel_for(100, [=](std::size_t row) {
    for (int k = 0; k < length; ++k) {
      const std::size_t at = static_cast<int>(row) * length + first + k;
      assert(at < limit);
      sums[row] += ones[at];
    }
  });
  cpu().wait();
  compare("sums", sums, 100, [](int) { return 40; });
}
