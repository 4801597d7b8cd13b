// RUN: sheath++ -O2 -fno-guards --targets=sm_90 -c %s -o %t.o
// RUN: llvm-strings %t.o | FileCheck %s
#include <sycl/sycl.hpp>

void launch(sycl::queue &queue, int **rows, int *out, int n) {
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<int> tile(32, handler);
    handler.parallel_for(sycl::nd_range<1>(32, 32), [=](sycl::nd_item<1> at) {
      const int i = static_cast<int>(at.get_local_id(0));
      // CHECK: st.global.{{.*}}, 1001;
      rows[i][n] = 1001;
      int *near[] = {&tile[0], &tile[1], &tile[n], &tile[i]};
      near[n] = &tile[2];
      // CHECK: st.shared.{{.*}}, 1002;
      *near[i % 4] = 1002;
      int *either[] = {out, &tile[0]};
      either[n] = out + i;
      // CHECK: st.b32 {{.*}}, 1003;
      *either[i % 2] = 1003;
      // CHECK: isspacep.shared
      out[i] = sycl::address_space_cast<sycl::access::address_space::local_space, sycl::access::decorated::no>(
                   either[i % 2]) != nullptr;
    });
  });
}
