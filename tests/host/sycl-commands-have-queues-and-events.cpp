// RUN: host-model %s | FileCheck %s --implicit-check-not=unknown --implicit-check-not=exposed
#include <sycl/sycl.hpp>

#include <vector>

int main() {
  sycl::queue queue{sycl::default_selector_v, sycl::property::queue::in_order{}};
  std::vector<float> values(96);
  // CHECK: allocate device data[384]
  float *data = sycl::malloc_device<float>(values.size(), queue);
  // CHECK: copy values[384] to data[384] on queue
  sycl::event copied = queue.copy(values.data(), data, values.size());
  const int factor = values.size() / 2;
  // CHECK: launch kernel items (32, 3, 1) group size (16, 1, 1) with (tile, 16, data+4, 48) on queue after
  queue.submit([&](sycl::handler &handler) {
    handler.depends_on(copied);
    sycl::local_accessor<float> tile(16, handler);
    const sycl::range<2> group(1, 16);
    handler.parallel_for(sycl::nd_range<2>(sycl::range<2>(3, 2) * group, group),
                         [tile, rest = data + 1, n = factor](sycl::nd_item<2>) { tile[0] = rest[0] * n; });
  });
  // CHECK: launch kernel items (96, 1, 1) with (data) on queue
  // CHECK-NEXT: wait after
  queue.parallel_for(96, [=](sycl::id<1> at) { data[at] = 0; }).wait();
  // CHECK-NEXT: fill data[8] on queue
  queue.fill(data, 1.0F, 2);
  // CHECK-NEXT: wait on queue
  queue.wait();
  // CHECK-NEXT: release data
  sycl::free(data, queue);
}
