// REQUIRES: gdb
// RUN: sheath++ --targets=cpu -O0 -g %s -o %t
// RUN: gdb -nx -batch -ex 'tbreak %{s:basename}:19' -ex run -ex 'print tripled' -ex 'print factor' \
// RUN:   -ex 'tbreak %{s:basename}:25 if own == 3' -ex continue -ex 'print square' \
// RUN:   -ex 'tbreak %{s:basename}:38 if own == 2' -ex continue -ex 'print tile' -ex 'print base' -ex 'print mirrored' \
// RUN:   -ex 'tbreak %{s:basename}:47 if own == 1' -ex continue -ex 'print part' \
// RUN:   -ex 'tbreak %{s:basename}:55' -ex continue -ex 'print sent' %t | FileCheck %s
#include <sycl/sycl.hpp>

int main(int count, char **) {
  sycl::queue queue(sycl::cpu_selector_v, sycl::property::queue::in_order());
  int *out = sycl::malloc_shared<int>(8, queue);
  const int factor = count + 6;

  // CHECK: $1 = 21
  // CHECK: $2 = 7
  queue.single_task([=] {
    const int tripled = 3 * factor;
    out[0] = tripled;
  });
  // CHECK: $3 = 9
  queue.parallel_for(8, [=](sycl::id<1> at) {
    const int own = at;
    const int square = own * own;
    out[own] = square;
  });
  // CHECK: $4 = {7, 8, 9, 10}
  // CHECK: $5 = 7
  // CHECK: $6 = 8
  queue.submit([&](sycl::handler &builder) {
    builder.parallel_for_work_group(sycl::range<1>(1), sycl::range<1>(4), [=](sycl::group<1> group) {
      const int base = factor + group[0];
      int tile[4];
      group.parallel_for_work_item(
          [&](sycl::h_item<1> item) { tile[item.get_local_id(0)] = base + item.get_local_id(0); });
      group.parallel_for_work_item([&](sycl::h_item<1> item) {
        const int own = item.get_local_id(0), mirrored = tile[3 - own];
        out[own] = mirrored - base;
      });
    });
  });
  // CHECK: $7 = 8
  const auto total = sycl::reduction(out + 7, sycl::plus<int>());
  queue.parallel_for(sycl::range<1>(4), total, [=](sycl::id<1> at, auto &sum) {
    const int own = at;
    const int part = own + factor;
    sum += part;
  });
  // CHECK: $8 = 14
  sycl::static_pipe<int, 1> link;
  queue.submit([&](sycl::handler &builder) {
    const auto to = link.get_access<sycl::access_mode::write>(builder);
    builder.single_task([=] {
      const int sent = 2 * factor;
      to << sent;
    });
  });
  queue.wait();
}
