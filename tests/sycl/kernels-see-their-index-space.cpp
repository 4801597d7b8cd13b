// RUN: sheath++ %s -o %t
// RUN: %t
// RUN: on-stand-in %t
// RUN: env SHEATH_CPU_LEVEL=baseline SHEATH_CPU_THREADS=5 %t
// RUN: %if opencl %{ on-opencl %t %}
#include "check.hpp"

namespace {

template <int D>
void each_item_runs_once(sycl::queue &queue, sycl::range<D> extent) {
  const shared_array<int> visits(queue, extent.size() + 1);
  on_device(queue, [&](verdict checks) {
    queue.parallel_for(extent, [=, seen = visits.data](sycl::item<D> item) {
      DEVICE_EXPECT(item.get_range() == extent && item.get_offset() == sycl::id<D>());
      DEVICE_EXPECT(item[D - 1] == item.get_linear_id() % extent[D - 1]);
      ++seen[item.get_linear_id()];
    });
  });
  for (std::size_t i = 0; i <= extent.size(); ++i)
    EXPECT(visits[i] == (i < extent.size()));
}

template <int D>
void ids_agree(sycl::queue &queue, sycl::range<D> groups, sycl::range<D> size) {
  const sycl::nd_range<D> extent(groups * size, size);
  const shared_array<int> visits(queue, (groups * size).size());
  on_device(queue, [&](verdict checks) {
    queue.parallel_for(extent, [=, seen = visits.data](sycl::nd_item<D> item) {
      const sycl::group<D> group = item.get_group();
      const sycl::sub_group lanes = item.get_sub_group();
      DEVICE_EXPECT(item.get_nd_range() == extent && item.get_group_range() == groups);
      DEVICE_EXPECT(item.get_global_id() == group.get_group_id() * size + item.get_local_id());
      for (int d = 0; d < D; ++d)
        DEVICE_EXPECT(item.get_global_id(d) == item.get_group(d) * group.get_local_range(d) + group.get_local_id(d));
      DEVICE_EXPECT(item.get_local_linear_id() == lanes.get_group_linear_id() * 32 + lanes.get_local_linear_id());
      DEVICE_EXPECT(lanes.get_local_id() < lanes.get_local_range()[0] && group.leader() == (item.get_local_id() == 0));
      DEVICE_EXPECT(item.get_group_linear_id() < groups.size() && lanes.get_group_range() == (size.size() + 31) / 32);
      ++seen[item.get_global_linear_id()];
    });
  });
  for (std::size_t i = 0; i < (groups * size).size(); ++i)
    EXPECT(visits[i] == 1);
}

struct scale {
  void operator()(sycl::id<1> i) const { data[i] *= 2; }
  float *data;
};

void kernels_take_any_form_of_index(sycl::queue &queue) {
  const shared_array<float> values(queue, 8);
  float *data = values.data;
  queue.parallel_for(8, [=](sycl::id<1> i) { data[i] = i * 0.5F; });
  queue.parallel_for<class by_number>(sycl::range{8}, [=](int i) { data[i] += 1; });
  queue.parallel_for({2, 4}, [=](auto item) { data[item.get_linear_id()] += item[0]; });
  queue.parallel_for(sycl::range<1>(8), scale{data});
  queue.parallel_for(2, sycl::id<1>(3), [=](sycl::item<1> item) { data[item] += 100; });
  queue.single_task([=] { data[0] -= 1; });
  queue.parallel_for(0, scale{nullptr});
  queue.wait();
  EXPECT(values[0] == 1 && values[2] == 4 && values[3] == 105 && values[4] == 108 && values[7] == 11);
}

void local_memory_belongs_to_a_group(sycl::queue &queue) {
  const shared_array<int> turned(queue, 3 * 64);
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<char> odd(3, handler);
    const sycl::local_accessor<int, 2> tile({8, 8}, handler);
    const sycl::local_accessor<int, 0> base(handler);
    handler.parallel_for(sycl::nd_range<2>({24, 8}, {8, 8}), [=, out = turned.data](sycl::nd_item<2> item) {
      if (item.get_group().leader()) {
        base = 1000 * item.get_group(0);
        odd[2] = 1;
      }
      tile[item.get_local_id()] = item.get_local_linear_id();
      sycl::group_barrier(item.get_group());
      out[item.get_global_linear_id()] = base + tile[item.get_local_id(1)][item.get_local_id(0)] * odd[2];
    });
  });
  queue.wait();
  for (int i = 0; i < 3 * 64; ++i)
    EXPECT(turned[i] == i / 64 * 1000 + i % 8 * 8 + i % 64 / 8);
}

void bad_launches_are_refused(sycl::queue &queue) {
  const auto idle = [](sycl::nd_item<1>) {};
  EXPECT_ERROR(nd_range, queue.parallel_for(sycl::nd_range<1>(10, 4), idle));
  EXPECT_ERROR(nd_range, queue.parallel_for(sycl::nd_range<1>(10, 0), idle));
  EXPECT_ERROR(nd_range, queue.parallel_for(sycl::nd_range<1>(2048, 2048), idle));
  EXPECT_ERROR(nd_range, queue.parallel_for(sycl::nd_range<1>(1UL << 40, 1), idle));
  EXPECT_ERROR(success, queue.parallel_for(sycl::nd_range<1>(0, 0), idle));
  EXPECT_ERROR(memory_allocation, queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<double> vast(1UL << 62, handler);
    handler.parallel_for(sycl::nd_range<1>(1, 1), idle);
  }));
  EXPECT_ERROR(kernel_argument, queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<float> misplaced(1, handler);
    handler.parallel_for(1, scale{nullptr});
  }));
  EXPECT_ERROR(invalid, queue.submit([&](sycl::handler &handler) {
    handler.parallel_for(sycl::nd_range<1>(1, 1), idle);
    handler.parallel_for(sycl::nd_range<1>(1, 1), idle);
  }));
}

static_assert(sycl::range<2>(3, 4).size() == 12 && sycl::id<2>(1, 2) * 2 + sycl::range<2>(1, 1) == sycl::id<2>(3, 5));
static_assert((10 - sycl::id<3>(1, 2, 3)) % 4 == sycl::id<3>(1, 0, 3) && (sycl::id<2>(1, 5) < 2) == sycl::id<2>(1, 0));

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  for (const std::size_t count : {1, 31, 33, 1000, 70001})
    each_item_runs_once(queue, sycl::range<1>(count));
  each_item_runs_once(queue, sycl::range<2>(37, 300));
  each_item_runs_once(queue, sycl::range<2>(5000, 1));
  each_item_runs_once(queue, sycl::range<3>(130, 3, 7));
  ids_agree<1>(queue, {3}, {1024});
  ids_agree<2>(queue, {3, 2}, {5, 9});
  ids_agree<3>(queue, {2, 3, 4}, {4, 3, 5});
  ids_agree<3>(queue, {1, 70000, 1}, {1, 2, 1}); // more than one CUDA launch holds
  ids_agree<3>(queue, {70000, 1, 2}, {1, 1, 1});
  kernels_take_any_form_of_index(queue);
  local_memory_belongs_to_a_group(queue);
  bad_launches_are_refused(queue);
  return finish();
}
