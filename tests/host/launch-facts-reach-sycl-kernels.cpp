// RUN: exits 1 sheath verify %s | FileCheck %s
#include <sycl/sycl.hpp>

#include <string>

int main(int, char **argv) {
  sycl::queue queue;
  const int n = std::stoi(argv[1]);
  float *data = sycl::malloc_device<float>(n, queue);
  // CHECK-DAG: fits ({{.*}}): race proved, divergence proved, bounds proved
  queue.parallel_for<class fits>(sycl::range<1>(n), [=](sycl::id<1> at) { data[at] = 0; });
  // CHECK-DAG: overruns ({{.*}}bounds violated
  queue.parallel_for<class overruns>(sycl::range<1>(n), [=](sycl::id<1> at) { data[at + 1] = 0; });
  float *rows = sycl::malloc_device<float>(6 * 40, queue);
  // CHECK-DAG: plane ({{.*}}): race proved, divergence proved, bounds proved
  queue.parallel_for<class plane>(sycl::range<2>(6, 40), [=](sycl::id<2> at) { rows[at[0] * 40 + at[1]] = 0; });
  // CHECK-DAG: small_tile ({{.*}}bounds violated
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<float> tile(16, handler);
    handler.parallel_for<class small_tile>(sycl::nd_range<1>(64, 32),
                                           [=](sycl::nd_item<1> item) { tile[item.get_local_id(0)] = 0; });
  });
}
