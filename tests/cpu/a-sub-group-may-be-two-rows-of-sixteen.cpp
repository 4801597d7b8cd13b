// RUN: sheath++ --targets=cpu -std=c++20 %s -o %t && at-each-level %t | FileCheck %s
// RUN: nm %t | FileCheck %s --check-prefix=VARIANTS
// CHECK-COUNT-4: : 0 wrong
// VARIANTS: avx512.x32.paired
#include "programs/launch.hpp"

#include <numeric>

constexpr int side = 48;

void check(const char *name, int rows, int columns) {
  int *in = zeros(side * side);
  int *out = zeros(side * side);
  std::iota(in, in + side * side, 0);
  cpu().submit([&](sycl::handler &commands) {
    const sycl::local_accessor<int, 2> tile(sycl::range<2>(columns, rows), commands);
    commands.parallel_for(sycl::nd_range<2>({side, side}, sycl::range<2>(rows, columns)), [=](sycl::nd_item<2> item) {
      const int y = static_cast<int>(item.get_global_id(0));
      const int x = static_cast<int>(item.get_global_id(1));
      int &own = tile[item.get_local_id(1)][item.get_local_id(0)];
      own = x > y ? in[y * side + x - 1] : 0;
      const int before = sycl::exclusive_scan_over_group(item.get_group(), 1, sycl::plus<>());
      out[y * side + x] = own + 10'000 * before + sycl::permute_group_by_xor(item.get_sub_group(), x, 1);
    });
  });
  cpu().wait();
  compare(name, out, side * side, [&](int at) {
    const int y = at / side;
    const int x = at % side;
    return (x > y ? at - 1 : 0) + 10'000 * (y % rows * columns + x % columns) + (x ^ 1);
  });
}

int main() {
  check("16 by 16", 16, 16);
  check("one pair", 2, 16);
  check("an odd row", 3, 16);
  check("8 by 8", 8, 8);
}
