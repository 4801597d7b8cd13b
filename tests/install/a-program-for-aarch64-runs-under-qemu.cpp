// REQUIRES: qemu-aarch64, aarch64-linux-gnu-g++
// RUN: sheath++ --target=aarch64-linux-gnu --targets=cpu,sm_87 %s -o %t
// RUN: SHEATH_DEVICE=cpu qemu-aarch64 -L /usr/aarch64-linux-gnu %t | FileCheck %s
// RUN: llvm-nm %t | FileCheck %s --check-prefix=NEON
// NEON-DAG: .baseline.x8
// NEON-DAG: .baseline.x32
// RUN: grep -q 'target sm_87' %t
// RUN: test -s "$(sheath++ --target=aarch64-linux-gnu -print-file-name=libsheath_runtime.a)"

#include <sycl/sycl.hpp>

#include <cfenv>

namespace {

struct record {
  long double unused;
  char letter;
  wchar_t wide;
};

/// Both passes must take the target's `char`, `wchar_t` and `long double`.
void share_types(sycl::queue &q) {
  constexpr auto tiny = static_cast<double>((1.0L + 0x1p-100L) - 1.0L);
  auto *records = sycl::malloc_shared<record>(2, q);
  auto *seen = sycl::malloc_shared<double>(6, q);
  records[0] = records[1] = {0, static_cast<char>(200), static_cast<wchar_t>(-1)};
  q.parallel_for(2, [=](sycl::id<1> i) {
     seen[3 * i] = records[i].letter;
     seen[3 * i + 1] = records[i].wide;
     seen[3 * i + 2] = tiny;
   }).wait();
  std::printf("%.0f %.0f %a\n", seen[3], seen[4], seen[5]);
  // CHECK: 200 4294967295 0x1p-100
}

void shuffle(sycl::queue &q) {
  int *values = sycl::malloc_shared<int>(32, q);
  for (int i = 0; i < 32; ++i)
    values[i] = (7 * i + 3) % 32;
  q.parallel_for(sycl::nd_range<1>(32, 32), [=](sycl::nd_item<1> item) {
     const std::size_t i = item.get_global_id(0);
     values[i] = sycl::select_from_group(item.get_sub_group(), 1000 * static_cast<int>(i), values[i]);
   }).wait();
  std::printf("%d %d %d %d\n", values[0], values[2], values[4], values[31]);
  // CHECK: 3000 17000 31000 28000
}

/// The two kernels take turns on stacks of their own.
void pass_through_pipe() {
  using namespace sycl::access;
  sycl::queue q;
  sycl::static_pipe<int, 4> numbers;
  auto *sum = sycl::malloc_shared<double>(1, q);
  q.submit([&](sycl::handler &group) {
    auto out = numbers.get_access<mode::write, target::blocking_pipe>(group);
    group.single_task([=] {
      for (int i = 0; i < 1000; ++i)
        out << i;
    });
  });
  q.submit([&](sycl::handler &group) {
    auto in = numbers.get_access<mode::read, target::blocking_pipe>(group);
    group.single_task([=] {
      double total = 0;
      for (int i = 0; i < 1000; ++i)
        total += in.read();
      *sum = total;
    });
  });
  q.wait();
  std::printf("%.0f\n", *sum);
  // CHECK: 499500
}

/// The caller's mode of rounding does not reach a kernel.
void round_to_nearest(sycl::queue &q) {
  float *value = sycl::malloc_shared<float>(1, q);
  *value = 3;
  std::fesetround(FE_DOWNWARD);
  q.single_task([=] { *value = 1 / *value; }).wait();
  std::printf("%a %d\n", *value, std::fegetround() == FE_DOWNWARD);
  // CHECK: 0x1.555556p-2 1
}

} // namespace

int main() {
  sycl::queue q;
  share_types(q);
  shuffle(q);
  pass_through_pipe();
  round_to_nearest(q);
}
