// RUN: same-when-restricted %t %s | FileCheck %s
// RUN: FileCheck %s --check-prefix=NOTE < %t/findings
#include <sycl/sycl.hpp>

#include <cstdio>

constexpr std::size_t count = 512;
constexpr int bias = 11;

static void show(sycl::queue &queue, const char *name, const float *buffer) {
  float values[count];
  queue.memcpy(values, buffer, sizeof values).wait();
  double sum = 0;
  for (std::size_t i = 0; i < count; ++i)
    sum += values[i] * (i + 1);
  std::printf("%s %a\n", name, sum);
}

// The product is rounded before the sum, as it was in memory.
// CHECK-LABEL: void bodies(
// CHECK-NOT: device_buffer
// CHECK: _fused>
// CHECK: sheath::private_element<float> product_element;
// CHECK: product_element[i] = a{{.*}}[i] * 1.1F;
// NOTE-DAG: 'product' is no longer allocated
static void bodies(sycl::queue &queue, float *a) {
  float *product = sycl::malloc_device<float>(count, queue);
  queue.parallel_for(count, [=](sycl::id<1> i) { product[i] = a[i] * 1.1F; });
  queue.parallel_for(count, [=](sycl::id<1> at) { a[at] = product[at] - a[at]; }).wait();
  sycl::free(product, queue);
  show(queue, "bodies", a);
}

// CHECK-LABEL: void returns_and_changed_parameters(
// CHECK: _fused>
// CHECK-NOT: parallel_for
static void returns_and_changed_parameters(sycl::queue &queue, float *a, float *b) {
  queue.parallel_for(sycl::range<1>(count), [=](sycl::id<1> i) {
    if (i[0] % 2 == 0)
      return;
    a[i] += 1;
    i += 1;
  });
  queue.parallel_for(sycl::range<1>(count), [=](sycl::id<1> i) { b[i] = a[i] * 3; });
  show(queue, "returns and changed parameters", b);
}

// CHECK-LABEL: void captures_that_hide_names(
// CHECK: _fused>
// CHECK-NOT: parallel_for
static void captures_that_hide_names(sycl::queue &queue, float *a, int scale) {
  const sycl::nd_range<1> shape(count, 64);
  queue.parallel_for(shape, [a, scale = 5, bias = 2](sycl::nd_item<1> item) {
    const std::size_t i = item.get_global_id(0);
    a[i] = a[i] * scale + bias;
  });
  queue.parallel_for(shape, [=](sycl::nd_item<1> other) {
    const std::size_t item = other.get_global_id(0);
    a[item] = a[item] * scale + bias;
  });
  show(queue, "captures that hide names", a);
}

// CHECK-LABEL: void single_tasks(
// CHECK: single_task<class {{.*}}_fused>
static void single_tasks(sycl::queue &queue, float *a) {
  queue.single_task([=] { a[1] = a[7]; });
  queue.single_task([=] { a[9] = a[1] + 1; });
  show(queue, "single tasks", a);
}

// CHECK-LABEL: void transposed(
// CHECK-NOT: _fused
static void transposed(sycl::queue &queue, float *a, float *b) {
  queue.parallel_for(sycl::range<2>(16, 16), [=](sycl::id<2> at) { b[at[0] * 16 + at[1]] = a[at[0]] + at[1]; });
  queue.parallel_for(sycl::range<2>(16, 16),
                     [=](sycl::id<2> at) { a[256 + at[0] * 16 + at[1]] = b[at[1] * 16 + at[0]]; });
  show(queue, "transposed", a);
}

// NOTE-DAG: it is in a template
template <int Shift>
static void in_template(sycl::queue &queue, float *a, float *b) {
  queue.parallel_for(count - 1, [=](sycl::id<1> i) { b[i] = a[i] + 1; });
  queue.parallel_for(count - 1, [=](sycl::id<1> i) { a[i] = b[i + Shift]; });
  show(queue, "in template", a);
}

// CHECK-LABEL: int main(
int main(int arguments, char **) {
  sycl::queue queue{sycl::property::queue::in_order{}};
  float *a = sycl::malloc_device<float>(count, queue);
  float *b = sycl::malloc_device<float>(count, queue);
  queue.parallel_for(count, [=](sycl::id<1> i) { b[i] = a[i] = 0.37F * i[0]; });
  bodies(queue, a);
  returns_and_changed_parameters(queue, a, b);
  captures_that_hide_names(queue, a, arguments + 2);
  single_tasks(queue, a);
  transposed(queue, a, b);
  in_template<0>(queue, a, b);
  in_template<1>(queue, a, b);
}
