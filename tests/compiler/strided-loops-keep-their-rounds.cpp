// On a GPU, a loop whose step is not constant runs four rounds at once while it can.
// RUN: sheath++ %s -o %t && %t | FileCheck %s
// RUN: llvm-strings %t | FileCheck %s --check-prefix=PTX
// CHECK: 0 of {{[0-9][0-9][0-9]+}} differ
// PTX-LABEL: .entry {{.*}}_fast(
// PTX-COUNT-5: ld.global.nc
// PTX: ret;
#include <sycl/sycl.hpp>

#include <cstdio>
#include <limits>
#include <numeric>

namespace {

int launches = 0, wrong = 0;

/// Tries the same short ranges at zero and at the end of what the counter holds.
template <class Counter, class Limit>
void compare(sycl::queue &q, const unsigned *in, unsigned *out) {
  for (const Counter first : {Counter(0), Counter(std::numeric_limits<Counter>::max() - 70)}) {
    for (const Counter step : {1, 3, 7}) {
      for (Limit end = first; end < Limit(first) + 60; end += 5) {
        const auto sum = [=] {
          unsigned all = 0;
          for (Counter i = first; i < end; i += step)
            all = all * 31 + in[i & 63];
          return all;
        };
        q.single_task([=] { *out = sum(); }).wait();
        ++launches;
        wrong += *out != sum() ? 1 : 0;
      }
    }
  }
}

} // namespace

int main() {
  sycl::queue q;
  auto *in = sycl::malloc_host<unsigned>(64, q);
  auto *out = sycl::malloc_host<unsigned>(1, q);
  std::iota(in, in + 64, 1);
  compare<int, int>(q, in, out);
  compare<unsigned, unsigned>(q, in, out);
  compare<int, long>(q, in, out);
  compare<unsigned, std::size_t>(q, in, out);
  compare<std::size_t, std::size_t>(q, in, out);
  std::printf("%d of %d differ\n", wrong, launches);
  sycl::free(in, q);
  sycl::free(out, q);
}
