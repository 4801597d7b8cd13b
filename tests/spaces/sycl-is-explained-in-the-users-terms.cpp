// RUN: sheath spaces %s | FileCheck %s
#include <sycl/sycl.hpp>

// CHECK: :[[@LINE+6]]:{{.*}} note: this load may reach global or local memory
// CHECK: terms.cpp:{{.*}} note: it gets an address in global memory from 'out' here
// CHECK: :[[@LINE+3]]: twice<float>(from: 'a)
// CHECK-NEXT: called as (from: global | local)
template <class T>
T twice(const T *from) {
  return 2 * *from;
}

// CHECK-NEXT: first(&tile: 'a, tile.data(): 'b) -> 'b
// CHECK-NEXT: called as (&tile: private, tile.data(): local) -> local
float &first(const sycl::local_accessor<float> &tile) { return tile[0]; }

// CHECK-NEXT: if_local(p: 'a) -> local
float *if_local(float *p) {
  return sycl::address_space_cast<sycl::access::address_space::local_space, sycl::access::decorated::no>(p).get();
}

// CHECK-NOT: launch(
void launch(sycl::queue &queue, float *out) {
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<float> tile(32, handler);
    // CHECK: :[[@LINE+2]]: kernel launch::lambda_[[@LINE+2]](out: global, tile: local)
    // CHECK-NEXT: variant chosen: global | local
    handler.parallel_for(sycl::nd_range<1>(32, 32), [=](sycl::nd_item<1> at) {
      float *chosen = at.get_local_id(0) % 2 == 0 ? out : &first(tile);
      *out = twice(chosen);
      if (float *near = if_local(chosen))
        *near = 1;
    });
  });
}
