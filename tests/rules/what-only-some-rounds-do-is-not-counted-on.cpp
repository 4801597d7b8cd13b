// RUN: exits 1 sheath check %s --memory-budget 40000 > %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=TOTAL < %t
#include <sycl/sycl.hpp>

bool wanted, ready;

int main(int argc, char **) {
  sycl::queue q{sycl::property::queue::in_order()};
  int result = 0;
  int *cell = sycl::malloc_shared<int>(1, q);
  switch (argc) {
  case 1:
    cell[0] = 1;
    break;
  case 2:
    // CHECK: [[@LINE+1]]:{{.*}}[memory.uninitialised]
    result = cell[0];
    break;
  default:
    break;
  }

  // TOTAL: memory: 3100014 bytes
  wanted = argc > 2;
  for (int i = 0; i < 100; ++i) {
    char *freed_once = sycl::malloc_device<char>(1000, q);
    if (i == 99)
      sycl::free(freed_once, q);
    if (wanted)
      result += sycl::malloc_device<char>(30000, q) != nullptr;
    if (!ready) {
      result += sycl::malloc_device<char>(10, q) != nullptr;
      ready = true;
    }
  }
  return result;
}
