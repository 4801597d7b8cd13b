// RUN: exits 1 sheath verify %s 2>&1 | FileCheck %s --implicit-check-not="not overlap" --implicit-check-not="at least"
#include <sycl/sycl.hpp>

#include <vector>

using namespace sycl;

template <class Name>
void shift(queue &work, buffer<float> &from, buffer<float> &to) {
  work.submit([&](handler &group) {
    accessor in(from, group, read_only);
    auto out = to.get_access<access_mode::write>(group);
    group.parallel_for<Name>(to.size() - 1, [=](id<1> i) { out[i] = in[i + 1]; });
  });
}

int main() {
  queue work;
  std::vector<float> values(100);
  buffer first(values);
  buffer<float> second(100), shorter(99), copy = first;
  // CHECK-DAG: apart ({{.*}}): race proved, divergence proved, bounds proved
  shift<class apart>(work, first, second);
  // CHECK-DAG: same ({{.*}}): race violated, divergence proved, bounds proved
  shift<class same>(work, first, copy);
  // CHECK-DAG: too_short ({{.*}}): race proved, divergence proved, bounds violated
  // CHECK-DAG: reads in[99], but in has 99 elements
  shift<class too_short>(work, shorter, second);

  buffer<float> low(first, 0, 40), high(first, 40, 40), across(first, 32, 40), narrow(first, 64, 8);
  // CHECK-DAG: halves ({{.*}}): race proved, divergence proved, bounds proved
  shift<class halves>(work, low, high);
  // CHECK-DAG: overlapping ({{.*}}): race violated, divergence proved, bounds proved
  shift<class overlapping>(work, across, low);
  buffer<float> ten(10);
  // CHECK-DAG: past_part ({{.*}}): race proved, divergence proved, bounds violated
  shift<class past_part>(work, narrow, ten);

  // CHECK-DAG: past_range ({{.*}}): race proved, divergence proved, bounds violated
  // CHECK-DAG: writes part[8], but part has 8 elements
  work.submit([&](handler &group) {
    accessor part(second, group, range<1>(8), id<1>(4));
    group.parallel_for<class past_range>(9, [=](id<1> i) { part[i] = 0; });
  });

  buffer<int, 2> grid({6, 32}), flipped(range<2>(16, 3) * 2);
  // CHECK-DAG: tiled ({{.*}}): race proved, divergence proved, bounds proved
  work.submit([&](handler &group) {
    accessor in(grid, group, read_only);
    accessor out(flipped, group, write_only, no_init);
    local_accessor<int, 2> tile({2, 8}, group);
    group.parallel_for<class tiled>(nd_range<2>(in.get_range(), {2, 8}), [=](nd_item<2> item) {
      tile[item.get_local_id()] = in[item.get_global_id()];
      out[item.get_global_id(1)][item.get_global_id(0)] = tile[item.get_local_id()];
    });
  });

  // CHECK-DAG: as_bytes ({{.*}}): race violated, divergence proved, bounds proved
  auto bytes = second.reinterpret<char>();
  accessor later(bytes);
  work.submit([&](handler &group) {
    group.require(later);
    accessor whole(second, group);
    group.parallel_for<class as_bytes>(100, [=](id<1> i) { whole[i] = later[i]; });
  });
}
