// Each kernel reads its neighbour's element, which is a race only where the host passes one buffer twice.
// RUN: exits 1 sheath verify %s 2>/dev/null | FileCheck %s
#include <sycl/sycl.hpp>
#include <vector>

template <class Name>
void summed(sycl::queue &queue, const int *in, int *out, int *sum) {
  queue.parallel_for<Name>(sycl::nd_range<1>(64, 32), sycl::reduction(sum, sycl::plus<int>()),
                           [=](sycl::nd_item<1> item, auto &total) {
                             const std::size_t at = item.get_global_id(0);
                             total += out[at] = in[at + 1];
                           });
}

template <class Name>
void summed_over_range(sycl::queue &queue, const int *in, int *out, int *sum) {
  queue.parallel_for<Name>(sycl::range<1>(64), sycl::reduction(sum, sycl::plus<int>()),
                           [=](sycl::id<1> at, auto &total) { total += out[at] = in[at + 1]; });
}

template <class Name>
void shifted(sycl::queue &queue, const int *in, int *out, std::size_t first) {
  queue.submit([&](sycl::handler &group) {
    group.parallel_for<Name>(sycl::range<1>(60), sycl::id<1>(first), [=](sycl::id<1> at) { out[at] = in[at + 1]; });
  });
}

template <class Name>
void shifted_groups(sycl::queue &queue, const int *in, int *out, std::size_t first) {
  queue.parallel_for<Name>(sycl::nd_range<2>({1, 32}, {1, 16}, {0, first}), [=](sycl::nd_item<2> item) {
    const std::size_t at = item.get_global_id(1);
    out[at] = in[at + 1];
  });
}

template <class Name>
void contained(sycl::queue &queue, sycl::buffer<int> &from, sycl::buffer<int> &to) {
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor in(from, group, sycl::read_only);
    const sycl::accessor out(to, group, sycl::write_only);
    group.parallel_for<Name>(64, [=](sycl::id<1> at) { out[at] = in[at + 1]; });
  });
}

int main() {
  sycl::queue queue;
  int *first = sycl::malloc_device<int>(65, queue), *second = sycl::malloc_device<int>(65, queue);
  int *sum = sycl::malloc_device<int>(1, queue);
  // CHECK-DAG: sum_apart ({{.*}}): race proved, divergence proved, bounds proved
  summed<class sum_apart>(queue, first, second, sum);
  // CHECK-DAG: sum_in_place ({{.*}}): race violated
  summed<class sum_in_place>(queue, first, first, sum);
  // CHECK-DAG: range_apart ({{.*}}): race proved, divergence proved, bounds proved
  summed_over_range<class range_apart>(queue, first, second, sum);
  // CHECK-DAG: range_in_place ({{.*}}): race violated
  summed_over_range<class range_in_place>(queue, first, first, sum);
  // CHECK-DAG: offset_apart ({{.*}}): race proved, divergence proved, bounds proved
  shifted<class offset_apart>(queue, first, second, 4);
  // CHECK-DAG: offset_in_place ({{.*}}): race violated, divergence proved, bounds violated
  shifted<class offset_in_place>(queue, first, first, 5);
  // CHECK-DAG: groups_apart ({{.*}}): race proved, divergence proved, bounds proved
  shifted_groups<class groups_apart>(queue, first, second, 32);
  // CHECK-DAG: groups_in_place ({{.*}}): race violated, divergence proved, bounds violated
  shifted_groups<class groups_in_place>(queue, first, first, 33);

  std::vector<sycl::buffer<int>> buffers{sycl::buffer<int>(65)};
  buffers.emplace_back(sycl::range<1>(65));
  const sycl::buffer<int> again = buffers[0];
  buffers.push_back(again);
  // CHECK-DAG: held_apart ({{.*}}): race proved, divergence proved, bounds proved
  contained<class held_apart>(queue, buffers[0], buffers[1]);
  // CHECK-DAG: held_twice ({{.*}}): race violated
  contained<class held_twice>(queue, buffers[0], buffers[2]);
}
