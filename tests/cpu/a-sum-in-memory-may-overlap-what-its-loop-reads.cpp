// The quick copy of a loop keeps the sum in a register, so it must not run where the loop reads the sum's place.
// RUN: sheath++ --targets=cpu -std=c++20 %s -o %t && at-each-level %t | FileCheck %s
#include "programs/launch.hpp"

#include <numeric>
#include <vector>

constexpr int rows = 75;
constexpr int stride = 50;

void add_up(int *matrix, int row, int place, int first, int count, int step) {
  for (int k = 0; k < count; ++k)
    matrix[row * stride + place] += matrix[row * stride + first + k * step];
}

void check(const char *name, int place, int first, int count, int step) {
  int *matrix = zeros(rows * stride);
  std::iota(matrix, matrix + rows * stride, 1);
  std::vector expected(matrix, matrix + rows * stride);
  for (int row = 0; row < rows; ++row)
    add_up(expected.data(), row, place, first, count, step);
  cpu().parallel_for(rows, [=](std::size_t row) {
    if (step == 1)
      add_up(matrix, static_cast<int>(row), place, first, count, 1);
    else
      add_up(matrix, static_cast<int>(row), place, first, count, step);
  });
  cpu().wait();
  compare(name, matrix, rows * stride, [&](int i) { return expected[i]; });
}

// CHECK-COUNT-7: : 0 wrong
int main() {
  check("just before", 9, 10, 21, 1);
  check("first", 10, 10, 21, 1);
  check("in the middle", 20, 10, 21, 1);
  check("last", 30, 10, 21, 1);
  check("just after", 31, 10, 21, 1);
  check("last, backwards", 10, 40, 16, -2);
  check("beyond, backwards", 9, 40, 16, -2);
}
