// A kernel cannot use a long double, but it can use a record that holds one, and a constant computed with one.
// RUN: sheath++ --targets=cpu -O0 %s -o %t && SHEATH_DEVICE=cpu %t | FileCheck %s
// CHECK: 7 0x1p-60

#include <sycl/sycl.hpp>

struct record {
  long double unused;
  int count;
  double value;
};

int main() {
  constexpr auto tiny = static_cast<double>((1.0L + 0x1p-60L) - 1.0L);
  sycl::queue q;
  auto *records = sycl::malloc_shared<record>(2, q);
  records[1] = {};
  q.single_task([=] {
     records[1].count = 7;
     records[1].value = tiny;
   }).wait();
  std::printf("%d %a\n", records[1].count, records[1].value);
}
