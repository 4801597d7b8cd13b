// RUN: sheath++ %s -o %t && %t | FileCheck %s
// RUN: llvm-strings %t | FileCheck %s --check-prefix=PTX
#include <sycl/sycl.hpp>

#include <cstdio>

// PTX-LABEL: .entry kernel0_sum_rows(
// PTX: .maxntid 1024
// PTX: %ctaid.z
// PTX-NOT: ld.global.nc
// PTX-LABEL: .entry kernel1_sum_rows_fast(
// PTX: .maxntid 256
// PTX-NOT: %ctaid.z
// PTX: ld.global.nc.v4.b32
class sum_rows;

namespace {

constexpr int rows = 1024;
constexpr int columns = 64;

void print_total(sycl::queue &q, const char *label, const int *in, int *out, sycl::nd_range<3> shape) {
  q.fill(out, 0, rows);
  q.parallel_for<sum_rows>(shape, [=](sycl::nd_item<3> item) {
     const std::size_t row = item.get_group_linear_id() * item.get_local_range().size() + item.get_local_linear_id();
     int sum = 0;
     for (int column = 0; column < columns; ++column)
       sum += in[row * columns + column];
     out[row] = sum;
   }).wait();
  long total = 0;
  for (int row = 0; row < rows; ++row)
    total += out[row];
  std::printf("%s %ld\n", label, total);
}

} // namespace

int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  int *in = sycl::malloc_device<int>(rows * columns + 1, q);
  int *out = sycl::malloc_host<int>(rows, q);
  q.fill(in, 1, rows * columns + 1);
  // CHECK: flat 65536
  print_total(q, "flat", in, out, {{1, 1, rows}, {1, 1, 128}});
  // CHECK: large groups 65536
  print_total(q, "large groups", in, out, {{1, 1, rows}, {1, 1, 1024}});
  // CHECK: three axes 65536
  print_total(q, "three axes", in, out, {{4, 4, rows / 16}, {1, 2, 32}});
  // CHECK: unaligned 65536
  print_total(q, "unaligned", in + 1, out, {{1, 1, rows}, {1, 1, 128}});
  sycl::free(in, q);
  sycl::free(out, q);
}
