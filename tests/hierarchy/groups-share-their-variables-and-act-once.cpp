// RUN: sheath++ --targets=cpu,compute_75,spirv %s -o %t && %t && on-stand-in %t
// RUN: %if opencl %{ on-opencl %t %}
// RUN: sheath++ --targets=cpu -O0 %s -o %t.serial && env SHEATH_DEVICE=cpu %t.serial
#include "../sycl/check.hpp"

namespace {

using counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;

template <int D, class Body>
void run(sycl::queue &queue, sycl::range<D> groups, sycl::range<D> size, const Body &body) {
  queue.submit([&](sycl::handler &handler) { handler.parallel_for_work_group(groups, size, body); }).wait();
}

void arrays_are_shared_and_private_memory_is_not(sycl::queue &queue) {
  const shared_array<int> out(queue, 2 * 12);
  run<2>(queue, {2, 1}, {3, 4}, [data = out.data](sycl::group<2> group) {
    int shared[12];
    sycl::private_memory<int, 2> visits(group);
    group.parallel_for_work_item([&](sycl::h_item<2> item) {
      shared[item.get_local().get_linear_id()] = item.get_global().get_linear_id();
      visits(item) = 0;
    });
    group.parallel_for_work_item({3, 6}, [&](sycl::h_item<2> item) { visits(item) += 100; });
    group.parallel_for_work_item([&](sycl::h_item<2> item) {
      data[item.get_global().get_linear_id()] = shared[11 - item.get_local().get_linear_id()] + visits(item);
    });
  });
  for (int i = 0; i < 24; ++i)
    EXPECT(out[i] == i / 12 * 12 + 11 - i % 12 + (i % 4 < 2 ? 200 : 100));
}

void one_item_can_steer_the_group(sycl::queue &queue) {
  const shared_array<int> out(queue, 3);
  run<1>(queue, 3, 96, [data = out.data](sycl::group<1> group) {
    bool goes_on = true;
    int rounds = 0;
    int finder = -1;
    while (goes_on) {
      ++rounds;
      group.parallel_for_work_item([&](sycl::h_item<1> item) {
        if (item.get_local_id(0) == 70 + group[0] && rounds == 4 + static_cast<int>(group[0])) {
          goes_on = false;
          finder = item.get_local_id(0);
        }
      });
    }
    data[group[0]] += 1000 * rounds + finder;
  });
  EXPECT(out[0] == 4070 && out[1] == 5071 && out[2] == 6072);
}

void effects_happen_once_and_all_see_their_results(sycl::queue &queue) {
  constexpr int groups = 5, size = 64;
  const shared_array<int> out(queue, groups * size), next(queue, 2);
  run<1>(queue, groups, size, [data = out.data, next = next.data](sycl::group<1> group) {
    const int ticket = counter(next[0]).fetch_add(1);
    int table[size];
    int before = 0;
    for (int i = 0; i < size; ++i) {
      table[i] = i == 0 ? ticket : table[i - 1] + 2;
      before = i == 3 ? table[i] : before;
    }
    group.parallel_for_work_item([&](sycl::h_item<1> item) {
      const int own = item.get_local_id(0);
      int mine[4] = {own, own + 1, own + 2, own + 3};
      mine[own % 4] -= own % 4;
      data[ticket * size + own] = (table[own] += mine[own % 4]) + before;
    });
    counter(next[1]) += table[size - 1] / (ticket + 1) * 0 + 1;
  });
  EXPECT(next[0] == groups && next[1] == groups);
  for (int i = 0; i < groups * size; ++i)
    EXPECT(out[i] == 2 * (i / size) + 3 * (i % size) + 6);
}

template <class Group>
void halve(const Group &group, int *values, std::size_t count) {
  group.parallel_for_work_item(sycl::range<1>(count),
                               [=](sycl::item<1> item) { values[item] += values[item + count]; });
}

void ranges_may_differ_from_the_group(sycl::queue &queue) {
  const shared_array<int> in(queue, 3 * 512), out(queue, 3);
  for (int i = 0; i < 3 * 512; ++i)
    in[i] = i;
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<int> tile(512, handler);
    handler.parallel_for_work_group(sycl::range<1>(3), [=, in = in.data, out = out.data](sycl::group<1> group) {
      group.wait_for(group.async_work_group_copy(tile.get_pointer(), sycl::global_ptr<int>(in + 512 * group[0]), 512));
      for (std::size_t count = 256; count > 0; count /= 2)
        halve(group, &tile[0], count);
      out[group[0]] = tile[0];
    });
  });
  queue.wait();
  for (int i = 0; i < 3; ++i)
    EXPECT(out[i] == 512 * 511 / 2 + 512 * 512 * i);
}

struct seeded {
  int value = 7;
};

void any_shape_runs(sycl::queue &queue) {
  for (const sycl::range<3> size : {sycl::range<3>(2, 3, 5), sycl::range<3>(100, 2, 5), sycl::range<3>(1, 1, 1024)}) {
    const sycl::range<3> groups(2, 1, 2);
    const shared_array<int> out(queue, (groups * size).size());
    run(queue, groups, size, [data = out.data](sycl::group<3> group) {
      sycl::private_memory<seeded, 3> own(group);
      struct {
        int step;
        sycl::private_memory<short, 3> inner;
      } nested{2, group};
      group.parallel_for_work_item([&](sycl::h_item<3> item) {
        own(item).value += item.get_global().get_linear_id();
        nested.inner(item) = item.get_local_id(0) * nested.step;
      });
      group.parallel_for_work_item([&](sycl::h_item<3> item) {
        data[item.get_global().get_linear_id()] += own(item).value + nested.inner(item) - 2 * item.get_local_id(0);
      });
    });
    for (std::size_t i = 0; i < (groups * size).size(); ++i)
      EXPECT(out[i] == static_cast<int>(i) + 7);
  }
}

void variables_may_exceed_local_memory(sycl::queue &queue) {
  constexpr int count = 13'000;
  const shared_array<int> out(queue, 2);
  run<1>(queue, 2, 32, [data = out.data](sycl::group<1> group) {
    int large[count];
    group.parallel_for_work_item(sycl::range<1>(count),
                                 [&](sycl::h_item<1> item) { large[item.get_local_id(0)] = item.get_local_id(0); });
    data[group[0]] += large[count - 1 - group[0]];
  });
  EXPECT(out[0] == count - 1 && out[1] == count - 2);
}

} // namespace

int main() {
  sycl::queue queue;
  arrays_are_shared_and_private_memory_is_not(queue);
  one_item_can_steer_the_group(queue);
  effects_happen_once_and_all_see_their_results(queue);
  ranges_may_differ_from_the_group(queue);
  any_shape_runs(queue);
  variables_may_exceed_local_memory(queue);
  EXPECT_ERROR(nd_range, run<1>(queue, 1, 1025, [](sycl::group<1>) {}));
  return finish();
}
