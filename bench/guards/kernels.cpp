// Times kernels of many kinds, so that builds with and without guards can be compared: kernels RUNS [NAME]
// Each line is a name, the least time of a launch in milliseconds, and a sum of the results.
#include "workload.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <string_view>

namespace {

constexpr int tile = 16;
constexpr int group_size = 256;

template <class T>
using atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

/// Launches `kernel(i)` for each i below `count`, as CUDA code does.
template <class Kernel>
void for_each(sycl::queue &queue, int count, Kernel kernel) {
  const std::size_t groups = (count + group_size - 1) / group_size;
  queue.parallel_for(sycl::nd_range<1>(groups * group_size, group_size), [=](sycl::nd_item<1> item) {
    if (const int i = static_cast<int>(item.get_global_id(0)); i < count)
      kernel(i);
  });
}

template <class Kernel>
void for_each_pixel(sycl::queue &queue, int side, Kernel kernel) {
  queue.parallel_for(sycl::range<2>(side, side),
                     [=](sycl::id<2> at) { kernel(static_cast<int>(at[1]), static_cast<int>(at[0])); });
}

template <class T, int Dimensions, class Kernel>
void with_local(sycl::queue &queue, sycl::nd_range<Dimensions> shape, std::size_t words, Kernel kernel) {
  queue.submit([&](sycl::handler &commands) {
    const sycl::local_accessor<T> local(words, commands);
    commands.parallel_for(shape, [=](sycl::nd_item<Dimensions> item) { kernel(item, local); });
  });
}

sycl::nd_range<2> in_tiles(int side) { return {sycl::range<2>(side, side), {tile, tile}}; }

void triad(sycl::queue &queue, workload w) {
  for_each(queue, w.n, [=](int i) { w.out[i] = w.a[i] + 0.4F * w.b[i]; });
}

void stencil(sycl::queue &queue, workload w) {
  for_each_pixel(queue, w.side, [=](int x, int y) {
    if (const int i = y * w.side + x; x > 0 && y > 0 && x < w.side - 1 && y < w.side - 1)
      w.out[i] = 0.25F * (w.a[i - 1] + w.a[i + 1] + w.a[i - w.side] + w.a[i + w.side]);
  });
}

void convolution(sycl::queue &queue, workload w) {
  for_each_pixel(queue, w.side, [=](int x, int y) {
    float sum = 0;
    for (int dy = -2; dy <= 2; ++dy)
      for (int dx = -2; dx <= 2; ++dx)
        sum += w.b[(dy + 2) * 5 + dx + 2] *
               w.a[sycl::clamp(y + dy, 0, w.side - 1) * w.side + sycl::clamp(x + dx, 0, w.side - 1)];
    w.out[y * w.side + x] = sum;
  });
}

void matmul_plain(sycl::queue &queue, workload w) {
  for_each_pixel(queue, w.matrix, [=](int x, int y) {
    float sum = 0;
    for (int k = 0; k < w.matrix; ++k)
      sum += w.a[y * w.matrix + k] * w.b[k * w.matrix + x];
    w.out[y * w.matrix + x] = sum;
  });
}

void matmul_tiled(sycl::queue &queue, workload w) {
  with_local<float>(queue, in_tiles(w.matrix), 2 * tile * tile, [=](auto item, auto local) {
    const int y = item.get_local_id(0), x = item.get_local_id(1);
    const int row = item.get_global_id(0), column = item.get_global_id(1);
    float sum = 0;
    for (int step = 0; step < w.matrix / tile; ++step) {
      local[y * tile + x] = w.a[row * w.matrix + step * tile + x];
      local[(tile + y) * tile + x] = w.b[(step * tile + y) * w.matrix + column];
      sycl::group_barrier(item.get_group());
      for (int k = 0; k < tile; ++k)
        sum += local[y * tile + k] * local[(tile + k) * tile + x];
      sycl::group_barrier(item.get_group());
    }
    w.out[row * w.matrix + column] = sum;
  });
}

void transpose(sycl::queue &queue, workload w) {
  with_local<float>(queue, in_tiles(w.side), tile * (tile + 1), [=](auto item, auto local) {
    const int y = item.get_local_id(0), x = item.get_local_id(1);
    const int top = item.get_group(0) * tile, left = item.get_group(1) * tile;
    local[y * (tile + 1) + x] = w.a[(top + y) * w.side + left + x];
    sycl::group_barrier(item.get_group());
    w.out[(left + y) * w.side + top + x] = local[x * (tile + 1) + y];
  });
}

void tree_reduction(sycl::queue &queue, workload w) {
  with_local<float>(queue, sycl::nd_range<1>(w.n, group_size), group_size, [=](auto item, auto local) {
    const unsigned own = item.get_local_id(0);
    local[own] = w.a[item.get_global_id(0)];
    for (unsigned half = item.get_local_range(0) / 2; half > 0; half /= 2) {
      sycl::group_barrier(item.get_group());
      if (own < half)
        local[own] += local[own + half];
    }
    if (own == 0)
      w.out[item.get_group(0)] = local[0];
  });
}

void dot_product(sycl::queue &queue, workload w) {
  queue.parallel_for(sycl::range<1>(w.n), sycl::reduction(w.out, sycl::plus<>()),
                     [=](sycl::id<1> i, auto &sum) { sum += w.a[i] * w.b[i]; });
}

void local_scan(sycl::queue &queue, workload w) {
  with_local<float>(queue, sycl::nd_range<1>(w.n, group_size), group_size, [=](auto item, auto local) {
    const int own = item.get_local_id(0);
    float value = w.a[item.get_global_id(0)];
    for (int distance = 1; distance < group_size; distance *= 2) {
      local[own] = value;
      sycl::group_barrier(item.get_group());
      value += own >= distance ? local[own - distance] : 0;
      sycl::group_barrier(item.get_group());
    }
    w.out[item.get_global_id(0)] = value;
  });
}

void n_body(sycl::queue &queue, workload w) {
  for_each(queue, 4 * w.side, [=](int i) {
    float pull = 0;
    for (int j = 0; j < w.side; ++j) {
      const float dx = w.a[j] - w.a[i], dy = w.b[j] - w.b[i];
      pull += dx / sycl::sqrt(dx * dx + dy * dy + 0.01F);
    }
    w.out[i] = pull;
  });
}

void nearest_centre(sycl::queue &queue, workload w) {
  for_each(queue, w.n / 4, [=](int i) {
    int best = 0;
    for (int centre = 1; centre < w.width; ++centre)
      best = sycl::fabs(w.a[centre] - w.a[i]) < sycl::fabs(w.a[best] - w.a[i]) ? centre : best;
    w.out[i] = w.b[best];
  });
}

void histogram(sycl::queue &queue, workload w) {
  with_local<int>(queue, sycl::nd_range<1>(w.rows, group_size), group_size, [=](auto item, auto bins) {
    bins[item.get_local_id(0)] = 0;
    sycl::group_barrier(item.get_group());
    for (int i = item.get_global_id(0); i < w.n; i += static_cast<int>(item.get_global_range(0)))
      atomic<int>(bins[static_cast<int>(w.a[i] * group_size)]).fetch_add(1);
    sycl::group_barrier(item.get_group());
    atomic<int>(w.counts[item.get_local_id(0)]).fetch_add(bins[item.get_local_id(0)]);
  });
}

void lookup_table(sycl::queue &queue, workload w) {
  for_each(queue, w.n, [=](int i) { w.out[i] = w.a[w.bytes[i]]; });
}

void gather(sycl::queue &queue, workload w) {
  for_each(queue, w.n, [=](int i) { w.out[i] = w.a[w.keys[i]]; });
}

void scatter(sycl::queue &queue, workload w) {
  for_each(queue, w.n, [=](int i) { w.out[w.keys[i]] = 1; });
}

void embedding(sycl::queue &queue, workload w) {
  for_each_pixel(queue, w.side, [=](int x, int y) { w.out[y * w.side + x] = w.a[w.keys[y] % w.side * w.side + x]; });
}

void bilinear_warp(sycl::queue &queue, workload w) {
  for_each_pixel(queue, w.side, [=](int x, int y) {
    const float u = 0.9F * static_cast<float>(x) + w.a[y], v = 0.9F * static_cast<float>(y) + w.a[x];
    const float right = u - sycl::floor(u), down = v - sycl::floor(v);
    const float *corner = w.a + (static_cast<int>(v) * w.side + static_cast<int>(u));
    w.out[y * w.side + x] =
        sycl::mix(sycl::mix(corner[0], corner[1], right), sycl::mix(corner[w.side], corner[w.side + 1], right), down);
  });
}

void binary_search(sycl::queue &queue, workload w) {
  for_each(queue, w.rows, [=](int i) {
    int low = 0, high = w.n;
    while (low < high) {
      const int middle = (low + high) / 2;
      if (w.b[middle] < w.a[i])
        low = middle + 1;
      else
        high = middle;
    }
    w.out[i] = static_cast<float>(low);
  });
}

void sparse_rows(sycl::queue &queue, workload w) {
  for_each(queue, w.rows, [=](int row) {
    float sum = 0;
    for (int entry = w.starts[row]; entry < w.starts[row + 1]; ++entry)
      sum += w.a[entry] * w.b[w.columns[entry]];
    w.out[row] = sum;
  });
}

void sparse_padded(sycl::queue &queue, workload w) {
  for_each(queue, w.rows, [=](int row) {
    float sum = 0;
    for (int k = 0; k < w.width; ++k)
      sum += w.a[k * w.rows + row] * w.b[w.columns[k * w.rows + row]];
    w.out[row] = sum;
  });
}

void sparse_entries(sycl::queue &queue, workload w) {
  for_each(queue, w.n / 4, [=](int entry) { atomic<float>(w.out[w.row_of[entry]]).fetch_add(w.b[w.columns[entry]]); });
}

void graph_frontier(sycl::queue &queue, workload w) {
  for_each(queue, w.rows, [=](int node) {
    if (w.bytes[node] < 128)
      for (int edge = w.starts[node]; edge < w.starts[node + 1]; ++edge)
        if (const int next = w.columns[edge]; w.bytes[next] >= 128)
          w.out[next] = 1;
  });
}

constexpr std::pair<const char *, void (*)(sycl::queue &, workload)> kernels[] = {{"triad", triad},
                                                                                  {"stencil", stencil},
                                                                                  {"convolution", convolution},
                                                                                  {"matmul-plain", matmul_plain},
                                                                                  {"matmul-tiled", matmul_tiled},
                                                                                  {"transpose", transpose},
                                                                                  {"tree-reduction", tree_reduction},
                                                                                  {"dot-product", dot_product},
                                                                                  {"local-scan", local_scan},
                                                                                  {"n-body", n_body},
                                                                                  {"nearest-centre", nearest_centre},
                                                                                  {"histogram", histogram},
                                                                                  {"lookup-table", lookup_table},
                                                                                  {"gather", gather},
                                                                                  {"scatter", scatter},
                                                                                  {"embedding", embedding},
                                                                                  {"bilinear-warp", bilinear_warp},
                                                                                  {"binary-search", binary_search},
                                                                                  {"sparse-rows", sparse_rows},
                                                                                  {"sparse-padded", sparse_padded},
                                                                                  {"sparse-entries", sparse_entries},
                                                                                  {"graph-frontier", graph_frontier}};

} // namespace

int main(int argc, char **argv) {
  sycl::queue queue{sycl::property::queue::in_order()};
  const bool is_gpu = queue.get_device().is_gpu();
  const workload w = make_workload(queue, is_gpu ? 4096 : 1024);
  const int runs = argc > 1 ? std::stoi(argv[1]) : 15;
  std::vector<float> results(w.rows);
  for (const auto &[name, launch] : kernels) {
    if (argc > 2 && std::string_view(name) != argv[2])
      continue;
    queue.fill(w.out, 0.0F, w.n);
    launch(queue, w);
    queue.copy(w.out, results.data(), results.size()).wait();
    const int launches = is_gpu && runs > 1 ? 10 : 1; // so that a GPU is never idle
    double least = INFINITY;
    for (int run = 0; run < runs; ++run) {
      const auto start = std::chrono::steady_clock::now();
      for (int each = 0; each < launches; ++each)
        launch(queue, w);
      queue.wait();
      least =
          std::min(least, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::printf("%s %.5f %.6g\n", name, least / launches, std::accumulate(results.begin(), results.end(), 0.0));
  }
}
