// RUN: sheath++ --targets=cpu -O0 %s -o %t && env SHEATH_DEVICE=cpu %t
#include <sheath/usm_sycl.hpp>

#ifdef __x86_64__
[[gnu::target_clones("avx2", "default")]]
#endif
int twice(int value) {
  return 2 * value;
}

int main() {
  sycl::queue queue;
  int *result = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *result = twice(21); }).wait();
  return *result == twice(21) && *result == 42 ? 0 : 1;
}
