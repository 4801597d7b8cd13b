// On a GPU, a kernel has a variant for separate buffers. A launch whose buffers overlap must not take it.
// RUN: sheath++ %s -o %t && %t | FileCheck %s
// RUN: llvm-strings %t | FileCheck %s --check-prefix=PTX
#include <sycl/sycl.hpp>

#include <cstdio>

// PTX-LABEL: .entry kernel0_twice(
// PTX-NOT: ld.global.nc
// PTX-LABEL: .entry kernel2_twice_fast(
// PTX: ld.global.nc
// PTX-NOT: ld.global
// PTX-LABEL: .entry kernel3_twice_tolerant(
// PTX-NOT: ld.global.nc
class twice;

// A pointer that comes from memory may be any buffer.
// PTX-LABEL: .entry kernel4_indirect_fast(
// PTX-NOT: ld.global.nc
class indirect;

namespace {

constexpr int count = 128;

int add_twice(sycl::queue &q, int *to, const int *from_end, int back) {
  const int one = 1;
  int result = 0;
  q.fill(const_cast<int *>(from_end) - count, one, count);
  q.single_task<twice>([from = from_end - back, back, to] {
    to[0] = from[back - count] + 1;
    to[0] = from[back - count] + 1;
  });
  q.copy(to, &result, 1).wait();
  return result;
}

} // namespace

int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  int *first = sycl::malloc_device<int>(count, q);
  int *second = sycl::malloc_device<int>(count, q);
  // CHECK: apart 2
  std::printf("apart %d\n", add_twice(q, second, first + count, count));
  // CHECK: the same 3
  std::printf("the same %d\n", add_twice(q, first, first + count, count));
  // CHECK: through a pointer past the end 3
  std::printf("through a pointer past the end %d\n", add_twice(q, first, first + count, 0));

  int **table = sycl::malloc_host<int *>(1, q);
  *table = first;
  q.single_task<indirect>([=] { **table = *second; }).wait();
  sycl::free(static_cast<void *>(table), q);
  sycl::free(first, q);
  sycl::free(second, q);
}
