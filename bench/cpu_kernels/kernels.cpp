// Times common kinds of kernel in standard SYCL 2020: kernels [NAME]
// Each line is a name, the least wall and processor times of several runs in milliseconds, and a sum of the results.
#include <sycl/sycl.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <numeric>
#include <string_view>

namespace {

constexpr std::size_t elements = 1 << 22;
constexpr int side = 512;
constexpr int image_side = 2048;

struct arrays {
  const float *a;
  const float *b;
  const unsigned *keys;
  float *out;
  unsigned *counts;
};

template <class T, sycl::access::address_space Space>
using atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device, Space>;
constexpr auto global_space = sycl::access::address_space::global_space;
constexpr auto local_space = sycl::access::address_space::local_space;

/// Launches `kernel(item, local)` with `words` elements of local memory.
template <class T, int Dimensions, class Kernel>
void with_local(sycl::queue &queue, sycl::nd_range<Dimensions> shape, std::size_t words, Kernel kernel) {
  queue.submit([&](sycl::handler &commands) {
    const sycl::local_accessor<T> local(words, commands);
    commands.parallel_for(shape, [=](sycl::nd_item<Dimensions> item) { kernel(item, local); });
  });
}

void triad(sycl::queue &queue, arrays m) {
  queue.parallel_for(sycl::range(elements), [=](sycl::id<1> i) { m.out[i] = m.a[i] + 0.4F * m.b[i]; });
}

void matmul_plain(sycl::queue &queue, arrays m) {
  const std::size_t n = side;
  queue.parallel_for(sycl::range(n, n), [=, size = n](sycl::item<2> at) {
    float sum = 0;
    for (std::size_t k = 0; k < size; ++k)
      sum += m.a[at[0] * size + k] * m.b[k * size + at[1]];
    m.out[at[0] * size + at[1]] = sum;
  });
}

void matmul_tiled(sycl::queue &queue, arrays m) {
  constexpr int tile = 16;
  with_local<float>(queue, sycl::nd_range<2>({side, side}, {tile, tile}), 2 * tile * tile, [=](auto item, auto local) {
    const int y = item.get_local_id(0), x = item.get_local_id(1);
    const int row = item.get_global_id(0), column = item.get_global_id(1);
    float sum = 0;
    for (int first = 0; first < side; first += tile) {
      local[y * tile + x] = m.a[row * side + first + x];
      local[(tile + y) * tile + x] = m.b[(first + y) * side + column];
      sycl::group_barrier(item.get_group());
      for (int k = 0; k < tile; ++k)
        sum += local[y * tile + k] * local[(tile + k) * tile + x];
      sycl::group_barrier(item.get_group());
    }
    m.out[row * side + column] = sum;
  });
}

void matrix_vector(sycl::queue &queue, arrays m) {
  queue.parallel_for(sycl::range(2000), [=](sycl::item<1> row) {
    const std::size_t n = row.get_range(0);
    float sum = 0;
    for (std::size_t k = 0; k < n; ++k)
      sum += m.a[row * n + k] * m.b[k];
    m.out[row] = sum;
  });
}

void sparse_matrix_vector(sycl::queue &queue, arrays m) {
  queue.parallel_for(sycl::range(elements / 32), [=](sycl::id<1> row) {
    float sum = 0;
    for (unsigned j = row * 32, end = j + m.keys[row] % 32; j < end; ++j)
      sum += m.a[j] * m.b[m.keys[j] % 65536];
    m.out[row] = sum;
  });
}

void stencil(sycl::queue &queue, arrays m) {
  queue.parallel_for(sycl::range(image_side, image_side), [=](sycl::item<2> at) {
    float sum = 0;
    for (int dy = -1; dy <= 1; ++dy)
      for (int dx = -1; dx <= 1; ++dx)
        sum += m.a[sycl::clamp(static_cast<int>(at[0]) + dy, 0, image_side - 1) * image_side +
                   sycl::clamp(static_cast<int>(at[1]) + dx, 0, image_side - 1)];
    m.out[at.get_linear_id()] = sum / 9;
  });
}

void tree_reduction(sycl::queue &queue, arrays m) {
  with_local<float>(queue, sycl::nd_range<1>(elements, 256), 256, [=](auto item, auto local) {
    const std::size_t id = item.get_local_id(0);
    local[id] = m.a[item.get_global_id(0)];
    for (std::size_t half = item.get_local_range(0) / 2; half > 0; half /= 2) {
      sycl::group_barrier(item.get_group());
      if (id < half)
        local[id] += local[id + half];
    }
    if (id == 0)
      m.out[item.get_group(0)] = local[0];
  });
}

void group_reduction(sycl::queue &queue, arrays m) {
  queue.parallel_for(sycl::nd_range<2>({image_side, image_side}, {16, 16}), [=](sycl::nd_item<2> item) {
    const unsigned sum =
        sycl::reduce_over_group(item.get_group(), m.keys[item.get_global_linear_id()] % 8, sycl::plus<>());
    if (item.get_local_linear_id() == 0)
      m.counts[item.get_group_linear_id()] = sum;
  });
}

void group_scan(sycl::queue &queue, arrays m) {
  queue.parallel_for(sycl::nd_range<1>(elements, 256), [=](sycl::nd_item<1> item) {
    const std::size_t i = item.get_global_id(0);
    m.counts[i] = sycl::inclusive_scan_over_group(item.get_group(), m.keys[i] % 8, sycl::plus<>());
  });
}

void local_scan(sycl::queue &queue, arrays m) {
  with_local<unsigned>(queue, sycl::nd_range<1>(elements, 256), 256, [=](auto item, auto local) {
    const unsigned id = item.get_local_id(0);
    local[id] = m.keys[item.get_global_id(0)] % 8;
    for (unsigned step = 1; step < item.get_local_range(0); step *= 2) {
      sycl::group_barrier(item.get_group());
      const unsigned before = id >= step ? local[id - step] : 0;
      sycl::group_barrier(item.get_group());
      local[id] += before;
    }
    m.counts[item.get_global_id(0)] = local[id];
  });
}

void n_body(sycl::queue &queue, arrays m) {
  const auto *bodies = reinterpret_cast<const sycl::float4 *>(m.a);
  queue.parallel_for(sycl::range(4096), [=](sycl::item<1> i) {
    const sycl::float4 own = bodies[i];
    sycl::float4 pull(0.0F);
    for (std::size_t j = 0; j < i.get_range(0); ++j) {
      const sycl::float4 d = bodies[j] - own;
      const float inverse = 1 / sycl::sqrt(d.x() * d.x() + d.y() * d.y() + d.z() * d.z() + 0.01F);
      pull += d * (inverse * inverse * inverse);
    }
    reinterpret_cast<sycl::float4 *>(m.out)[i] = pull * pull;
  });
}

void histogram(sycl::queue &queue, arrays m) {
  with_local<unsigned>(queue, sycl::nd_range<1>(64 * 256, 256), 256, [=](auto item, auto local) {
    const std::size_t id = item.get_local_id(0);
    local[id] = 0;
    sycl::group_barrier(item.get_group());
    for (std::size_t i = item.get_global_id(0); i < elements; i += item.get_global_range(0))
      atomic<unsigned, local_space>(local[m.keys[i] % 256]) += 1;
    sycl::group_barrier(item.get_group());
    atomic<unsigned, global_space>(m.counts[id]) += local[id];
  });
}

void mandelbrot(sycl::queue &queue, arrays m) {
  queue.parallel_for(sycl::range(side, side), [=](sycl::item<2> at) {
    const float cx = at[1] * (3.0F / side) - 2, cy = at[0] * (2.0F / side) - 1;
    unsigned steps = 0;
    for (float x = 0, y = 0; steps < 200 && x * x + y * y < 4; ++steps) {
      const float next = x * x - y * y + cx;
      y = 2 * x * y + cy;
      x = next;
    }
    m.counts[at.get_linear_id()] = steps;
  });
}

void transcendental(sycl::queue &queue, arrays m) {
  queue.parallel_for(sycl::range(elements / 4),
                     [=](sycl::id<1> i) { m.out[i] = sycl::exp(-m.a[i]) * sycl::sin(m.b[i]) + sycl::log(m.a[i] + 1); });
}

void transpose(sycl::queue &queue, arrays m) {
  with_local<float>(queue, sycl::nd_range<2>({2000, 2000}, {8, 8}), 8 * 9, [=](auto item, auto local) {
    const int y = item.get_local_id(0), x = item.get_local_id(1);
    local[y * 9 + x] = m.a[item.get_global_linear_id()];
    sycl::group_barrier(item.get_group());
    m.out[(item.get_group(1) * 8 + y) * 2000 + item.get_group(0) * 8 + x] = local[x * 9 + y];
  });
}

struct benchmark {
  const char *name;
  void (*submit)(sycl::queue &, arrays);
};

constexpr benchmark benchmarks[] = {
    {"triad", triad},
    {"matmul-plain", matmul_plain},
    {"matmul-tiled", matmul_tiled},
    {"matrix-vector", matrix_vector},
    {"sparse-matrix-vector", sparse_matrix_vector},
    {"stencil", stencil},
    {"tree-reduction", tree_reduction},
    {"group-reduction", group_reduction},
    {"group-scan", group_scan},
    {"local-scan", local_scan},
    {"n-body", n_body},
    {"histogram", histogram},
    {"mandelbrot", mandelbrot},
    {"transcendental", transcendental},
    {"transpose", transpose},
};

void measure(sycl::queue &queue, const benchmark &each, const arrays &m) {
  constexpr int runs = 15;
  queue.fill(m.out, 0.0F, elements);
  queue.fill(m.counts, 0U, elements).wait();
  double fastest = 1e30;
  double cheapest = 1e30;
  for (int run = 0; run < runs; ++run) {
    const std::clock_t spent = std::clock();
    const auto start = std::chrono::steady_clock::now();
    each.submit(queue, m);
    queue.wait();
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    fastest = std::min(fastest, took.count());
    cheapest = std::min(cheapest, 1e3 * static_cast<double>(std::clock() - spent) / CLOCKS_PER_SEC);
  }
  const double sum =
      std::accumulate(m.out, m.out + elements, 0.0) + std::accumulate(m.counts, m.counts + elements, 0.0);
  std::printf("%s %.3f %.3f %.4g\n", each.name, fastest, cheapest, sum);
}

} // namespace

int main(int argc, char **argv) {
  sycl::queue queue(sycl::cpu_selector_v, sycl::property::queue::in_order());
  auto *reals = sycl::malloc_shared<float>(3 * elements, queue);
  auto *words = sycl::malloc_shared<unsigned>(2 * elements, queue);
  std::uint64_t state = 1;
  const auto random = [&] { return static_cast<unsigned>((state = state * 6364136223846793005U + 1) >> 40); };
  std::generate_n(reals, 2 * elements, [&] { return static_cast<float>(random()) / (1 << 24); });
  std::generate_n(words, elements, random);
  for (const benchmark &each : benchmarks)
    if (argc < 2 || std::string_view(each.name) == argv[1])
      measure(queue, each, {reals, reals + elements, words, reals + 2 * elements, words + elements});
  sycl::free(reals, queue);
  sycl::free(words, queue);
}
