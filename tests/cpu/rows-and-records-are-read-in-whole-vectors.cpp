// RUN: sheath++ --targets=cpu -std=c++20 -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s --check-prefix=ROWS < %t.ll
// RUN: FileCheck %s --check-prefix=PIXELS < %t.ll
// RUN: FileCheck %s --check-prefix=SUMS < %t.ll
// RUN: FileCheck %s --check-prefix=ALONE < %t.ll
#include <sheath/usm_sycl.hpp>

// ROWS-LABEL: define {{.*}}rows{{(.fast)?}}.avx512.x16(
// ROWS-NOT: {{^}}}
// ROWS: load <4 x float>
// ALONE: define {{.*}}rows{{.*}}.avx2.x1(
void multiply_rows(sycl::queue &queue, const float *matrix, const float *vector, float *out, std::size_t size) {
  queue.parallel_for<class rows>(size, [=](std::size_t row) {
    for (std::size_t k = 0; k < size; ++k)
      out[row] += matrix[row * size + k] * vector[k];
  });
}

// PIXELS-LABEL: define {{.*}}pixels{{(.fast)?}}.avx512.x16(
// PIXELS-NOT: {{gather|sheath.store}}
// PIXELS: {{^}}}
void brighten(sycl::queue &queue, const sycl::float4 *in, sycl::float4 *out, std::size_t count) {
  queue.parallel_for<class pixels>(count, [=](std::size_t i) { out[i] = in[i] * sycl::float4(1, 2, 3, 4); });
}

// SUMS: define {{.*}}sums{{(.fast)?}}.avx512.x64(
void add_columns(sycl::queue &queue, const float *matrix, float *out, std::size_t size) {
  queue.parallel_for<class sums>(size, [=](std::size_t column) {
    float sum = 0;
    for (std::size_t k = 0; k < size; ++k)
      sum += matrix[k * size + column];
    out[column] = sum;
  });
}
