// RUN: sheath++ %s -o %t
// RUN: %t
// RUN: %if opencl %{ on-opencl %t %}
#include "check.hpp"

#include <sheath/masked.hpp>

namespace {

struct odd_size {
  char letters[3];
};

/// `first` is the value of the group's first work-item, and each next one has one more.
template <class Group>
void collectives(verdict checks, Group all, int first) {
  const int own = all.get_local_linear_id();
  const int size = all.get_local_linear_range();
  const int value = first + own;
  const auto sum_of = [&](int count) { return count * first + count * (count - 1) / 2; };
  const int last = sycl::group_broadcast(all, value, size - 1);
  const int sum = sycl::reduce_over_group(all, value, sycl::plus<>());
  const double least = sycl::reduce_over_group(all, -value, 0.5, sycl::minimum<double>());
  const int through = sycl::inclusive_scan_over_group(all, value, sycl::plus<int>(), 7);
  const long before = sycl::exclusive_scan_over_group(all, long{value}, sycl::plus<>());
  const bool any = sycl::any_of_group(all, own == size - 1);
  const bool every = sycl::all_of_group(all, own, [&](int each) { return each != size - 1; });
  DEVICE_EXPECT(last == first + size - 1 && sum == sum_of(size) && least == -last);
  DEVICE_EXPECT(through == 7 + sum_of(own + 1) && before == sum_of(own) && any && !every);
}

void scalars(sycl::queue &queue, sycl::range<2> size) {
  on_device(queue, [&](verdict checks) {
    queue.parallel_for(sycl::nd_range<2>(size * sycl::range<2>(3, 1), size), [=](sycl::nd_item<2> item) {
      collectives(checks, item.get_group(), 10 * item.get_group(0));
      collectives(checks, item.get_sub_group(), item.get_sub_group().get_group_linear_id());
    });
  });
}

void larger_values(sycl::queue &queue) {
  on_device(queue, [&](verdict checks) {
    queue.parallel_for(sycl::nd_range<1>(140, 70), [=](sycl::nd_item<1> item) {
      const int own = item.get_local_id(0);
      const sycl::int4 most = sycl::reduce_over_group(item.get_group(), sycl::int4(own, -own, 1, 0), sycl::maximum<>());
      const odd_size word = sycl::group_broadcast(item.get_group(), odd_size{{'a', 'b', char(own)}}, sycl::id<1>(66));
      DEVICE_EXPECT(sycl::all(most == sycl::int4(69, 0, 1, 0)) && word.letters[0] == 'a' && word.letters[2] == 66);
    });
  });
}

void shuffles(sycl::queue &queue) {
  on_device(queue, [&](verdict checks) {
    queue.parallel_for(sycl::nd_range<1>(128, 64), [=](sycl::nd_item<1> item) {
      const sycl::sub_group lanes = item.get_sub_group();
      const unsigned lane = lanes.get_local_linear_id();
      const double left = sycl::shift_group_left(lanes, lane + 0.5, 3);
      const auto right = sycl::shift_group_right(lanes, short(lane));
      const unsigned partner = sycl::permute_group_by_xor(lanes, lane, 5);
      const unsigned mirror = sycl::select_from_group(lanes, lane, 31 - lane);
      DEVICE_EXPECT((lane > 28 || left == lane + 3.5) && (lane == 0 || right + 1U == lane));
      DEVICE_EXPECT(partner == (lane ^ 5) && mirror == 31 - lane);
      if (lanes.get_group_linear_id() == 1)
        DEVICE_EXPECT(sycl::reduce_over_group(lanes, 1, sycl::plus<>()) == 32);
      if (lane % 4 == 1) {
        const unsigned votes = sheath::masked::ballot(0x22222222, lane < 8);
        const unsigned next = sheath::masked::shuffle(0x22222222, lane, lane + 4);
        DEVICE_EXPECT(votes == 0x22 && next == (lane + 4) % 32);
      }
    });
  });
}

void joint(sycl::queue &queue, int count) {
  const shared_array<int> values(queue, count + 1);
  const shared_array<long> scans(queue, 2 * count + 1);
  for (int i = 0; i < count; ++i)
    values[i] = i + 1;
  on_device(queue, [&](verdict checks) {
    queue.parallel_for(sycl::nd_range<1>(40, 40), [=, in = values.data, out = scans.data](sycl::nd_item<1> item) {
      const sycl::group<1> all = item.get_group();
      const int sum = sycl::joint_reduce(all, in, in + count, 5, sycl::plus<>());
      const bool positive = sycl::joint_all_of(all, in, in + count, [](int each) { return each > 0; });
      const bool large = sycl::joint_any_of(all, in, in + count, [](int each) { return each == 99; });
      long *middle = sycl::joint_inclusive_scan(all, in, in + count, out, sycl::plus<>());
      sycl::joint_exclusive_scan(all, in, in + count, middle, 100L, sycl::plus<>());
      DEVICE_EXPECT(sum == 5 + count * (count + 1) / 2 && positive && large == (count >= 99));
    });
  });
  for (int i = 0; i < count; ++i)
    EXPECT(scans[i] == (i + 1) * (i + 2) / 2 && scans[count + i] == 100 + i * (i + 1) / 2);
}

void group_copies(sycl::queue &queue) {
  const shared_array<int> values(queue, 100);
  for (int i = 0; i < 100; ++i)
    values[i] = i;
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<int> evens(50, handler);
    handler.parallel_for(sycl::nd_range<1>(16, 16), [=, data = values.data](sycl::nd_item<1> item) {
      const sycl::decorated_global_ptr<int> global(data);
      const sycl::decorated_local_ptr<int> local = evens;
      item.wait_for(item.async_work_group_copy(local, global, 50, 2));
      item.get_group().async_work_group_copy(global + 50, local, 50).wait();
    });
  });
  queue.wait();
  EXPECT(values[49] == 49 && values[50] == 0 && values[99] == 98);
}

static_assert(sycl::known_identity_v<sycl::bit_and<>, unsigned> == ~0U &&
              sycl::known_identity_v<sycl::maximum<>, float> < -1e38);
static_assert(!sycl::has_known_identity_v<sycl::bit_or<>, float> &&
              !sycl::has_known_identity_v<sycl::plus<>, odd_size>);

} // namespace

int main() {
  sycl::queue queue;
  for (const sycl::range<2> size : {sycl::range<2>(1, 1), {1, 32}, {7, 5}, {10, 100}, {16, 16}})
    scalars(queue, size);
  larger_values(queue);
  shuffles(queue);
  for (const int count : {0, 1, 39, 40, 123})
    joint(queue, count);
  group_copies(queue);
  return finish();
}
