// RUN: guard-summary %s | FileCheck %s
#include <sycl/sycl.hpp>

class gather;
class blur;
class optional;

void launch(sycl::queue &q, float *out, const float *in, const int *keys, int n, int width, int height) {
  // CHECK-LABEL: kernel gather
  // CHECK: needs keys has at least min(n, gridDim.x * blockDim.x) elements
  // CHECK: proved: [[#@LINE+5]] [[#@LINE+7]]{{$}}
  // CHECK-NEXT: checked: [[#@LINE+5]]{{$}}
  // CHECK-NEXT: unguarded: nothing
  q.parallel_for<gather>(sycl::nd_range<1>(1024, 256), [=](sycl::nd_item<1> item) {
    if (const int i = static_cast<int>(item.get_global_id(0)); i < n) {
      const int key = keys[i];
      const float value = in[key];
      out[i] = value;
    }
  });

  // CHECK-LABEL: kernel blur
  // CHECK: needs width >= 0
  // CHECK: checked: nothing
  q.parallel_for<blur>(sycl::range<2>(height, width), [=](sycl::id<2> at) {
    const int x = static_cast<int>(at[1]), y = static_cast<int>(at[0]);
    for (int dy = -1; dy <= 1; ++dy)
      for (int dx = -1; dx <= 1; ++dx)
        out[y * width + x] += in[sycl::clamp(y + dy, 0, height - 1) * width + sycl::clamp(x + dx, 0, width - 1)];
  });

  // CHECK-LABEL: kernel optional
  // CHECK: needs in has at least 8 elements if in >= 1
  q.single_task<optional>([=] { *out = in != nullptr ? in[7] : 0; });
}
