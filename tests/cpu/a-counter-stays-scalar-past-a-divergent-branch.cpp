// Three edges meet at the loop's end. Lanes take two of them side by side, and those carry the same counters.
//
// RUN: sheath++ --targets=cpu -std=c++20 -S -emit-llvm %s -o - | FileCheck %s
// RUN: sheath++ --targets=cpu -std=c++20 %s -o %t && at-each-level %t
#include "programs/launch.hpp"

namespace {

/// With `Apart`, the lanes that skip a period do not count it, so the counter varies after all.
template <bool Apart>
unsigned sum_periods(const unsigned *data, unsigned lane, unsigned rounds, unsigned period) {
  unsigned sum = 0;
  unsigned short phase = 0, periods = 0;
  for (unsigned round = 0; round < rounds; ++round) {
    if (++phase != period)
      continue;
    phase = 0;
    periods += Apart ? 0 : 1;
    if (data[64 * round + lane] % 3 == 0)
      continue;
    periods += Apart ? 1 : 0;
    sum += data[lane] / periods;
  }
  return sum;
}

} // namespace

// CHECK-LABEL: define {{.*}}together.avx512.x16(
// CHECK-NOT: <16 x i16>
// CHECK: {{^}}}
int main(int argc, char **) {
  const unsigned rounds = 20, period = 2 + argc;
  auto *data = sycl::malloc_shared<unsigned>(64 * rounds, cpu()), *sums = sycl::malloc_shared<unsigned>(128, cpu());
  for (unsigned each = 0; each < 64 * rounds; ++each)
    data[each] = each * 2654435761U >> 8;
  cpu().parallel_for<class together>(64, [=](std::size_t i) { sums[i] = sum_periods<false>(data, i, rounds, period); });
  cpu().parallel_for<class apart>(64,
                                  [=](std::size_t i) { sums[64 + i] = sum_periods<true>(data, i, rounds, period); });
  cpu().wait();
  for (unsigned lane = 0; lane < 64; ++lane)
    if (sums[lane] != sum_periods<false>(data, lane, rounds, period) ||
        sums[64 + lane] != sum_periods<true>(data, lane, rounds, period))
      return 1;
}
