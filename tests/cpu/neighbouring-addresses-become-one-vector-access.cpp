// RUN: sheath++ --targets=cpu -std=c++20 -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s --check-prefix=ROWS < %t.ll
// RUN: FileCheck %s --check-prefix=SUMS < %t.ll
// RUN: FileCheck %s --check-prefix=TABLE < %t.ll
// RUN: FileCheck %s --check-prefix=ALONE < %t.ll
#include "programs/launch.hpp"

#include <array>

// ROWS-LABEL: define {{.*}}rows.avx512.x16(
// ROWS-NOT: {{gather|sheath.store}}
// ROWS: load{{.*}}<16 x float>
// ROWS-NOT: {{gather|sheath.store}}
// ROWS: {{^}}}
void copy_rows(const float *in, float *out) {
  cpu().parallel_for<class rows>(sycl::nd_range<1>(1 << 20, 256), [=](sycl::nd_item<1> item) {
    const int y = static_cast<int>(item.get_global_id(0) % 640);
    const int x = static_cast<int>(item.get_global_id(0) / 640);
    if (x < 100)
      out[y + 640 * x] = in[y + 1280 * x + 16];
  });
}

// SUMS-LABEL: define {{.*}}sums.avx512.x32(
// SUMS-NOT: {{__sheath_|gather|sheath.store}}
// SUMS: {{^}}}
void sum_groups(const int *in, int *out) {
  cpu().parallel_for<class sums>(sycl::nd_range<1>(1 << 20, 256), [=](sycl::nd_item<1> item) {
    const std::size_t i = item.get_global_id(0);
    out[i] = sycl::reduce_over_group(item.get_sub_group(), in[i], sycl::plus<>());
  });
}

// TABLE-LABEL: define {{.*}}table.avx512.x16(
// TABLE-NOT: {{gather|sheath.store}}
// TABLE: {{^}}}
void filter(const float *in, float *out, const std::array<float, 24> &taps, std::size_t used) {
  cpu().parallel_for<class table>(1 << 20, [=](std::size_t i) {
    for (std::size_t k = 0; k < used; ++k)
      out[i] += taps[k] * in[i + k];
  });
}

// ALONE-LABEL: define {{.*}}alone.avx2.x1(
// ALONE-NOT: {{^}}}
// ALONE: store <8 x float>
void fill_in_one_work_item(float *out, std::size_t count) {
  cpu().parallel_for<class alone>(sycl::nd_range<2>({1, 1}, {1, 1}), [=](sycl::nd_item<2> item) {
    if (item.get_local_linear_id() == 0)
      std::fill_n(out, count, 1.5F);
  });
}
