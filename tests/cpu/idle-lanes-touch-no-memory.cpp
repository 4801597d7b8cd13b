// Each array lies between pages that cannot be read, and is shorter than the launch.
// RUN: sheath++ --targets=cpu -std=c++20 %s -o %t && at-each-level %t | FileCheck %s
#include "programs/launch.hpp"

#include <sys/mman.h>
#include <unistd.h>

constexpr int count = 37;

template <class T>
T *before_a_gap(int elements) {
  const std::size_t page = getpagesize();
  auto *start = static_cast<char *>(mmap(nullptr, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(start + page, page, PROT_READ | PROT_WRITE);
  return reinterpret_cast<T *>(start + 2 * page) - elements;
}

template <class T>
struct copy;

template <class T>
void check(const char *name) {
  T *in = before_a_gap<T>(3 * 32 - 2);
  T *out = before_a_gap<T>(count);
  const T *nowhere = before_a_gap<T>(0);
  for (int i = 0; i < 3 * 32 - 2; ++i)
    in[i] = static_cast<T>(i);
  launch<copy<T>>(1, 64, [=](int id, int *) {
    if (id > 64 - *in)
      out[id] = *nowhere;
    if (id < count)
      out[id] = in[94 - count + id] + in[93 - id * id % 7] + (id < 32 ? in[3 * id] : 0) - in[93 - id];
  });
  compare(name, out, count, [](int id) { return 94 - count + id - id * id % 7 + (id < 32 ? 3 * id : 0) + id; });
}

int main() {
  // CHECK: bytes: 0 wrong
  // CHECK: shorts: 0 wrong
  // CHECK: floats: 0 wrong
  // CHECK: longs: 0 wrong
  check<unsigned char>("bytes");
  check<short>("shorts");
  check<float>("floats");
  check<long>("longs");

  // CHECK: divisors: 0 wrong
  long *out = zeros<long>(64);
  launch<class divide>(1, 64, [=](int id, int *) {
    if (id % 4 != 0)
      out[id] = 1000 / (id % 4) + (1L << 40) / (id % 4);
  });
  compare("divisors", out, 64, [](int id) { return id % 4 == 0 ? 0 : 1000 / (id % 4) + (1L << 40) / (id % 4); });
}
