// A tiled product of matrices as a hierarchical kernel and with an nd_range; and how much independent commands overlap.
//
//   build/bin/sheath++ bench/hierarchy.cpp -o hierarchy && ./hierarchy
#include <sycl/sycl.hpp>

#include <chrono>

namespace {

constexpr std::size_t tile = 16;
using matrix = sycl::buffer<float, 2>;

template <class Submit>
double milliseconds(sycl::queue &queue, const Submit &submit) {
  std::chrono::duration<double, std::milli> best = std::chrono::hours(1);
  for (int run = 0; run < 5; ++run) {
    const auto start = std::chrono::steady_clock::now();
    submit();
    queue.wait();
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count();
}

void hierarchical(sycl::handler &builder, matrix &factor, matrix &product) {
  const sycl::accessor in(factor, builder, sycl::read_only);
  const sycl::accessor out(product, builder, sycl::write_only, sycl::no_init);
  const std::size_t size = factor.get_range()[0];
  builder.parallel_for_work_group(factor.get_range() / tile, sycl::range<2>(tile, tile), [=](sycl::group<2> group) {
    float left[tile][tile], right[tile][tile];
    sycl::private_memory<float, 2> sum(group);
    group.parallel_for_work_item([&](sycl::h_item<2> item) { sum(item) = 0; });
    for (std::size_t start = 0; start < size; start += tile) {
      group.parallel_for_work_item([&](sycl::h_item<2> item) {
        const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
        left[y][x] = in[item.get_global_id(0)][start + x];
        right[y][x] = in[start + y][item.get_global_id(1)];
      });
      group.parallel_for_work_item([&](sycl::h_item<2> item) {
        for (std::size_t k = 0; k < tile; ++k)
          sum(item) += left[item.get_local_id(0)][k] * right[k][item.get_local_id(1)];
      });
    }
    group.parallel_for_work_item([&](sycl::h_item<2> item) { out[item.get_global_id()] = sum(item); });
  });
}

void with_nd_range(sycl::handler &builder, matrix &factor, matrix &product) {
  const sycl::accessor in(factor, builder, sycl::read_only);
  const sycl::accessor out(product, builder, sycl::write_only, sycl::no_init);
  const sycl::local_accessor<float[tile]> left(tile, builder), right(tile, builder);
  const std::size_t size = factor.get_range()[0];
  builder.parallel_for(sycl::nd_range<2>(factor.get_range(), {tile, tile}), [=](sycl::nd_item<2> item) {
    const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
    float sum = 0;
    for (std::size_t start = 0; start < size; start += tile) {
      left[y][x] = in[item.get_global_id(0)][start + x];
      right[y][x] = in[start + y][item.get_global_id(1)];
      sycl::group_barrier(item.get_group());
      for (std::size_t k = 0; k < tile; ++k)
        sum += left[y][k] * right[k][x];
      sycl::group_barrier(item.get_group());
    }
    out[item.get_global_id()] = sum;
  });
}

/// It keeps one work-item busy, and leaves the rest of the device to others.
void count(sycl::queue &queue, sycl::buffer<unsigned> &cell) {
  queue.submit([&](sycl::handler &builder) {
    const sycl::accessor value(cell, builder);
    builder.single_task([=] {
      unsigned state = value[0];
      for (unsigned i = 0; i < 2'000'000; ++i)
        state = state * state + i;
      value[0] = state;
    });
  });
}

void time_overlap(sycl::queue &queue) {
  constexpr std::size_t bytes = 256 << 20;
  unsigned seeds[2] = {};
  sycl::buffer<unsigned> first(&seeds[0], 1), second(&seeds[1], 1);
  char *from = sycl::malloc_host<char>(bytes, queue), *to = sycl::malloc_device<char>(bytes, queue);
  const auto copy = [&] { queue.memcpy(to, from, bytes); };
  std::printf("a kernel %.2f ms\n", milliseconds(queue, [&] { count(queue, first); }));
  std::printf("two on one buffer %.2f ms\n", milliseconds(queue, [&] { count(queue, first), count(queue, first); }));
  std::printf("two on two buffers %.2f ms\n", milliseconds(queue, [&] { count(queue, first), count(queue, second); }));
  std::printf("a copy %.2f ms\n", milliseconds(queue, copy));
  std::printf("a kernel and a copy %.2f ms\n", milliseconds(queue, [&] { count(queue, first), copy(); }));
  sycl::free(from, queue);
  sycl::free(to, queue);
}

} // namespace

int main() {
  sycl::queue queue;
  const std::size_t size = queue.get_device().is_gpu() ? 2048 : 512;
  std::vector<float> ones(size * size, 1);
  matrix factor(ones.data(), {size, size}), product({size, size});
  for (const auto &[name, build] : {std::pair("hierarchical", &hierarchical), {"nd_range", &with_nd_range}}) {
    const double time =
        milliseconds(queue, [&] { queue.submit([&](sycl::handler &builder) { build(builder, factor, product); }); });
    std::printf("%s %.2f ms, an element is %g\n", name, time, sycl::host_accessor(product, sycl::read_only)[5][7]);
  }
  time_overlap(queue);
}
