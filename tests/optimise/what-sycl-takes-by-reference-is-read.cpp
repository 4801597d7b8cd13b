// Each download is used only as an operand of SYCL's: of an operator, of a fill, and of a launch.
// RUN: %optimise %s | FileCheck %s
// CHECK: 3 5 4
#include <cstdio>
#include <sycl/sycl.hpp>

struct box {
  int low, high;
};

struct set_all {
  int *out;
  int value;
  void operator()(sycl::id<1> index) const { out[index] = value; }
};

int main() {
  sycl::queue queue{sycl::property::queue::in_order{}};
  auto *forces = sycl::malloc_device<sycl::float4>(2, queue);
  int *limits = sycl::malloc_device<int>(2, queue);
  box *boxes = sycl::malloc_shared<box>(2, queue);
  queue.single_task([=] {
    forces[0] = sycl::float4(1.0F);
    forces[1] = sycl::float4(2.0F);
    limits[0] = 4;
    limits[1] = 5;
  });

  sycl::float4 parts[2] = {};
  queue.memcpy(parts, forces, sizeof parts).wait();
  const sycl::float4 sum = parts[0] + parts[1];

  box pattern{};
  queue.memcpy(&pattern, limits, sizeof pattern).wait();
  queue.fill(boxes, pattern, 2);

  set_all kernel{limits, 0};
  queue.memcpy(&kernel.value, limits, sizeof(int)).wait();
  queue.parallel_for(sycl::range<1>(2), kernel);
  int last = 0;
  queue.memcpy(&last, limits + 1, sizeof last).wait();
  std::printf("%g %d %d\n", static_cast<double>(sum.x()), boxes[1].high, last);
}
