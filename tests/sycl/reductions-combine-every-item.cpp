// RUN: sheath++ -std=c++17 %s -o %t
// RUN: %t
// RUN: env SHEATH_CPU_QUEUE=deferred %t
// RUN: on-stand-in %t
// RUN: %if opencl %{ on-opencl %t %}
#include "check.hpp"

namespace {

const sycl::property_list from_identity{sycl::property::reduction::initialize_to_identity()};

void several_at_once(sycl::queue &queue, int count) {
  const shared_array<long> sum(queue, 1);
  const shared_array<float> most(queue, 1);
  const shared_array<int> bins(queue, 3);
  sum[0] = 5;
  most[0] = 1e9;
  queue
      .parallel_for(count, sycl::reduction(sum.data, sycl::plus<>()),
                    sycl::reduction(most.data, sycl::maximum<>(), from_identity),
                    sycl::reduction(sycl::span<int, 3>(bins.data, 3), sycl::plus<int>()),
                    [](int i, auto &total, auto &largest, auto &histogram) {
                      total += i;
                      largest.combine(-i - 1.F);
                      if (i % 3 == 1)
                        return;
                      histogram[i % 3] += 2;
                    })
      .wait();
  EXPECT(sum[0] == 5 + long{count} * (count - 1) / 2 && most[0] == (count != 0 ? -1 : -__builtin_inff()));
  EXPECT(bins[0] == (count + 2) / 3 * 2 && bins[1] == 0 && bins[2] == count / 3 * 2);
}

struct place {
  place(double least, int where) : value(least), index(where) {}
  double value;
  int index;
};

void without_an_identity(sycl::queue &queue) {
  place best(1e9, -1);
  {
    sycl::buffer<place> result(&best, 1);
    queue.submit([&](sycl::handler &handler) {
      const auto least = sycl::reduction(result, handler, [](place a, place b) { return b.value < a.value ? b : a; });
      handler.parallel_for(sycl::nd_range<2>({30, 20}, {10, 5}), least, [](sycl::nd_item<2> item, auto &nearest) {
        const int i = item.get_global_linear_id();
        if (i > 300)
          nearest.combine({1 + sycl::fabs(i - 444.25), i});
      });
    });
  }
  EXPECT(best.index == 444 && best.value == 1.25);
}

void many_in_flight(sycl::queue &queue) {
  const shared_array<unsigned> counts(queue, 8);
  for (std::size_t i = 0; i < 8; ++i)
    queue.parallel_for({i * 100, 7}, sycl::reduction(&counts[i], 0, sycl::plus<>()),
                       [](sycl::item<2> item, auto &count) {
                         if (item[1] == 6)
                           ++count;
                       });
  queue.wait();
  for (unsigned i = 0; i < 8; ++i)
    EXPECT(counts[i] == i * 100);
}

} // namespace

int main() {
  sycl::queue queue;
  for (const int count : {0, 1, 33, 100'003})
    several_at_once(queue, count);
  without_an_identity(queue);
  many_in_flight(queue);
  return finish();
}
