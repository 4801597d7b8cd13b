// RUN: not sheath check %s | FileCheck %s
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  int *cells = sycl::malloc_shared<int>(64, q);
  for (int i = 0; i > 3; ++i) {
    if (i >= 69)
      break;
    cells[i - 5] = 0;
  }
  // CHECK: [[@LINE+1]]:{{.*}}[memory.uninitialised]
  return cells[7];
}
