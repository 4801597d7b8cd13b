// The cost of an element in a chain of nine kernels, for pipes of several capacities.
//
//   build/bin/sheath++ --targets=cpu bench/pipes.cpp -o pipes && ./pipes
#include <sycl/sycl.hpp>

#include <chrono>

namespace {

constexpr int pipes = 8;
constexpr int elements = 1 << 20;
constexpr auto blocking = sycl::target::blocking_pipe;

void run_chain(sycl::queue &queue, const std::vector<sycl::pipe<int>> &links, int *sum) {
  queue.submit([&](sycl::handler &group) {
    const auto to = links.front().get_access<sycl::access_mode::write, blocking>(group);
    group.single_task([=] {
      for (int i = 0; i < elements; ++i)
        to << i % 7;
    });
  });
  for (int stage = 1; stage < pipes; ++stage)
    queue.submit([&](sycl::handler &group) {
      const auto from = links[stage - 1].get_access<sycl::access_mode::read, blocking>(group);
      const auto to = links[stage].get_access<sycl::access_mode::write, blocking>(group);
      group.single_task([=] {
        for (int i = 0; i < elements; ++i)
          to << from.read() + 1;
      });
    });
  queue.submit([&](sycl::handler &group) {
    const auto from = links.back().get_access<sycl::access_mode::read, blocking>(group);
    group.single_task([=] {
      int total = 0;
      for (int i = 0; i < elements; ++i)
        total += from.read();
      *sum = total;
    });
  });
  queue.wait();
}

} // namespace

int main() {
  sycl::queue queue(sycl::cpu_selector_v);
  int *sum = sycl::malloc_host<int>(1, queue);
  std::printf("| Capacity | ns for an element in one pipe |\n| ---: | ---: |\n");
  for (const std::size_t capacity : {1, 4, 16, 256, 4096}) {
    std::vector<sycl::pipe<int>> links;
    links.reserve(pipes);
    for (int i = 0; i < pipes; ++i)
      links.emplace_back(capacity);
    std::chrono::duration<double, std::nano> best = std::chrono::hours(1);
    for (int run = 0; run < 5; ++run) {
      const auto start = std::chrono::steady_clock::now();
      run_chain(queue, links, sum);
      best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
    }
    std::printf("| %zu | %.1f |\n", capacity, best.count() / elements / pipes);
  }
  sycl::free(sum, queue);
}
