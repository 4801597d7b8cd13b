// RUN: exits 1 sheath verify %s 2>&1 | FileCheck %s
#include <sycl/sycl.hpp>

using namespace sycl;

template <class Name, class Body>
void run(queue &work, const Body &body) {
  work.submit([&](handler &builder) { builder.parallel_for_work_group<Name>(range<1>(4), range<1>(32), body); });
}

int main() {
  queue work;
  int *data = malloc_device<int>(128, work);

  // CHECK-DAG: reverses ({{.*}}): race proved, divergence proved, bounds proved
  run<class reverses>(work, [=](group<1> own) {
    int tile[32];
    private_memory<std::size_t> place(own);
    own.parallel_for_work_item([&](h_item<1> item) {
      place(item) = item.get_global_id(0);
      tile[item.get_local_id(0)] = data[place(item)];
    });
    own.parallel_for_work_item([&](h_item<1> item) { data[place(item)] = tile[31 - item.get_local_id(0)]; });
  });

  // CHECK-DAG: halves ({{.*}}): race proved, divergence proved, bounds proved
  run<class halves>(work, [=](group<1> own) {
    int tile[64] = {};
    for (std::size_t count = 32; count > 0; count /= 2)
      own.parallel_for_work_item(
          range<1>(count), [&](h_item<1> item) { tile[item.get_local_id(0)] += tile[item.get_local_id(0) + count]; });
    data[own[0]] = tile[0];
  });

  // CHECK-DAG: sums ({{.*}}): race violated
  run<class sums>(work, [=](group<1> own) {
    int total = 0;
    // CHECK-DAG: [[#@LINE+1]]:{{.*}}race on total: work-item
    own.parallel_for_work_item([&](h_item<1> item) { total += item.get_local_id(0); });
    data[own[0]] = total;
  });

  // CHECK-DAG: too_soon ({{.*}}): race violated
  run<class too_soon>(work, [=](group<1> own) {
    int tile[32];
    // CHECK-DAG: race on tile[
    own.parallel_for_work_item([&](h_item<1> item) {
      tile[item.get_local_id(0)] = 1;
      data[item.get_global_id(0)] = tile[31 - item.get_local_id(0)];
    });
  });

  // CHECK-DAG: between_groups ({{.*}}): race violated
  run<class between_groups>(work, [=](group<1> own) { data[0] = own[0]; });

  // CHECK-DAG: small_tile ({{.*}}): race proved, divergence proved, bounds violated
  // CHECK-DAG: writes window[32], but window has 32 elements
  run<class small_tile>(work, [=](group<1> own) {
    int window[32];
    own.parallel_for_work_item(range<1>(33), [&](h_item<1> item) { window[item.get_local_id(0)] = 1; });
    data[own[0]] = window[data[64] & 31];
  });
}
