// RUN: sheath++ %s -o %t
// RUN: %t
// RUN: %if opencl %{ on-opencl %t %}
#include "check.hpp"

using space = sycl::access::address_space;

template <space Space>
bool is_in(int *pointer) {
  return sycl::address_space_cast<Space, sycl::access::decorated::no>(pointer) != nullptr;
}

void casts_give_null_for_another_space(sycl::queue &queue) {
  const shared_array<int> global(queue, 3);
  on_device(queue, [&](verdict checks) {
    queue.submit([&](sycl::handler &handler) {
      const sycl::local_accessor<int> local(3, handler);
      handler.parallel_for(sycl::nd_range<1>(3, 3), [=, data = global.data](sycl::nd_item<1> at) {
        int own = 0;
        const std::size_t i = at.get_local_id(0);
        int *chosen = i == 0 ? data + 1 : i == 1 ? &local[2] : &own;
        DEVICE_EXPECT(is_in<space::global_space>(chosen) == (i == 0) && is_in<space::local_space>(chosen) == (i == 1));
        DEVICE_EXPECT(is_in<space::private_space>(chosen) == (i == 2) && is_in<space::generic_space>(chosen));
      });
    });
  });
}

void an_offset_moves_only_the_global_ids(sycl::queue &queue) {
  const sycl::nd_range<2> extent({4, 6}, {2, 3}, {10, 100});
  on_device(queue, [&](verdict checks) {
    queue.parallel_for(extent, [=](sycl::nd_item<2> at) {
      const sycl::id<2> plain = at.get_group().get_group_id() * at.get_local_range() + at.get_local_id();
      DEVICE_EXPECT(at.get_global_id() == plain + sycl::id<2>(10, 100) && at.get_global_id(1) == plain[1] + 100);
      DEVICE_EXPECT(at.get_global_linear_id() == plain[0] * 6 + plain[1] && at.get_nd_range() == extent);
    });
  });
}

int main() {
  sycl::queue queue;
  casts_give_null_for_another_space(queue);
  an_offset_moves_only_the_global_ids(queue);
  return finish();
}
