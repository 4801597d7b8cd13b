// A GPU's checks share compares, leave their loops and have 32 bits. None may miss an overrun, or stop a right launch.
// RUN: sheath++ %s -o %t && %t | FileCheck %s
// RUN: env SHEATH_GUARDS=tolerant %t | FileCheck %s
// RUN: env SHEATH_GUARDS=checked %t | FileCheck %s
#include "Inputs/attempt.hpp"

#include <climits>

namespace {

constexpr int length = 64;

/// Kernels read their indices from `given`, so that no proof covers them.
struct memory {
  int *given, *data, *middle, *out;
};

template <class Kernel>
void run(sycl::queue &q, const memory &m, const char *label, std::initializer_list<std::array<int, 2>> cases,
         Kernel kernel) {
  for (const std::array<int, 2> &each : cases)
    attempt(q, label, [&] {
      q.copy(each.data(), m.given, each.size());
      q.single_task([=] { *m.out = kernel(m, m.given[0], m.given[1]); });
    });
}

} // namespace

int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  int *data = sycl::malloc_device<int>(length, q);
  const memory all{sycl::malloc_device<int>(2, q), data, data + length / 2, sycl::malloc_device<int>(1, q)};
  q.fill(data, 1, length);

  // CHECK-COUNT-2: neighbours: passes
  // CHECK-NEXT: :[[#@LINE+6]]: {{.*}} reads m.data[-1]
  // CHECK-NEXT: :[[#@LINE+6]]: {{.*}} reads m.data[64]
  // CHECK-NEXT: :[[#@LINE+3]]: {{.*}} reads m.data[64]
  // CHECK-NEXT: :[[#@LINE+2]]: {{.*}} reads m.data[2147483645]
  run(q, all, "neighbours", {{1}, {61}, {0}, {62}, {64}, {INT_MAX - 2}}, [](const memory &m, int at, int) {
    const int own = m.data[at];
    const int left = m.data[at - 1];
    const int right = m.data[at + 2];
    return own + left * right;
  });

  // CHECK-COUNT-3: unrolled: passes
  // CHECK-NEXT: reads m.middle[32]
  // CHECK-NEXT: reads m.middle[32]
  // CHECK-NEXT: reads m.middle[-33]
  run(q, all, "unrolled", {{-32, 64}, {29, 3}, {99, 0}, {-30, 63}, {29, 8}, {-33, 8}},
      [](const memory &m, int first, int count) {
        int sum = 0;
        for (int i = 0; i < count; ++i)
          sum += m.middle[first + i];
        return sum;
      });

  // CHECK-COUNT-2: invariant: passes
  // CHECK-NEXT: writes m.data[1000000000]
  run(q, all, "invariant", {{63, 5}, {1'000'000'000, 0}, {1'000'000'000, 5}}, [](const memory &m, int at, int count) {
    for (int i = 0; i < count; ++i)
      m.data[at] = 1;
    return 0;
  });

  // CHECK-NEXT: seldom: passes
  // CHECK-NEXT: reads m.data[1000000000]
  run(q, all, "seldom", {{1'000'000'000, 9}, {1'000'000'000, 10}}, [](const memory &m, int at, int count) {
    int sum = 0;
    for (int i = 0; i < count; ++i)
      sum += i < 9 ? i : m.data[at];
    return sum;
  });

  // CHECK-COUNT-2: past a branch: passes
  // CHECK-NEXT: reads m.data[64]
  // CHECK-NEXT: writes m.data[70]
  run(q, all, "past a branch", {{58, 0}, {1, 7}, {59, 0}, {1, 70}}, [](const memory &m, int at, int other) {
    const int first = m.data[at];
    if (other != 0)
      m.data[other] = 1;
    return first + m.data[at + 5];
  });

  // CHECK-COUNT-3: strided: passes
  // CHECK-NEXT: reads m.data[66]
  // CHECK-NEXT: reads m.data[-2]
  run(q, all, "strided", {{64, 1}, {66, 3}, {64, 1 << 30}, {200, 3}, {64, -2}}, [](const memory &m, int end, int step) {
    int sum = 0;
    for (int i = 0; i < end; i += step)
      sum += m.data[i];
    return sum;
  });

  // CHECK-NEXT: short: passes
  // CHECK-NEXT: reads m.data[-2]
  // CHECK-NEXT: reads m.data[64]
  run(q, all, "short", {{31}, {-1}, {32}},
      [](const memory &m, int at, int) { return *(m.data + std::ptrdiff_t{2} * static_cast<short>(at)); });

  // The check of the second level needs a load that may only follow the check of the first.
  // CHECK-NEXT: two levels: passes
  // CHECK-NEXT: reads m.data[1000000000]
  // CHECK-NEXT: reads m.middle[32]
  run(q, all, "two levels", {{5, 30}, {1'000'000'000, 0}, {5, 31}},
      [](const memory &m, int at, int shift) { return m.middle[m.data[at] + shift]; });

  // CHECK-NEXT: unsigned: passes
  // CHECK-NEXT: reads m.middle[4294967295]
  run(q, all, "unsigned", {{31}, {-1}}, [](const memory &m, unsigned at, int) { return m.middle[at]; });

  // The last row starts at 2 to the 32. Its access may wrap round with its check, or be stopped, but not be made there.
  // CHECK-NEXT: overflow: passes
  // CHECK-NEXT: overflow: {{passes|.*out of bounds}}
  run(q, all, "overflow", {{8, 8}, {65537, 65536}}, [](const memory &m, int rows, int width) {
    int sum = 0;
    for (int row = m.given[0] - 1; row < rows + m.data[0] - 1; ++row)
      sum += m.data[row * width];
    return sum;
  });

  for (int *each : {all.given, all.data, all.out})
    sycl::free(each, q);
}
