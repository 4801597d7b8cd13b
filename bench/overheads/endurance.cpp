// Whether a submit costs the same after ten million, and what a runtime with nothing to do costs: endurance [SUBMITS]
#include <sycl/sycl.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <thread>
#include <unistd.h>
#include <vector>

namespace {

using std::chrono::steady_clock;
using microseconds = std::chrono::duration<double, std::micro>;

constexpr int batch = 100;

long resident_kilobytes() {
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize() / 1024;
}

/// What other programs take shows in the slower batches, and a cost that grows shows in all.
double first_percentile(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 100];
}

/// Nothing waits for the queue until the end, so whatever it keeps of finished commands would add up.
template <class Submit>
void endure(const char *name, sycl::queue &queue, long submits, const Submit &submit) {
  std::vector<double> costs(submits / batch);
  const auto part = std::ssize(costs) / 20;
  long early_memory = 0;
  for (long done = 0; done < std::ssize(costs); ++done) {
    const auto start = steady_clock::now();
    for (int i = 1; i < batch; ++i)
      submit();
    submit().wait();
    costs[done] = microseconds(steady_clock::now() - start).count() / batch;
    if (done == part)
      early_memory = resident_kilobytes();
  }
  const long growth = resident_kilobytes() - early_memory;
  queue.wait_and_throw();
  std::printf("| %s, %s | %.2f | %.2f | %ld |\n", name, queue.is_in_order() ? "in order" : "out of order",
              first_percentile({costs.begin(), costs.begin() + part}),
              first_percentile({costs.end() - part, costs.end()}), growth);
}

void endure_both_kinds(sycl::queue queue, long submits) {
  int *value = sycl::malloc_device<int>(1, queue);
  sycl::event last;
  endure("USM", queue, submits, [&] { return last = queue.single_task(last, [=] { *value = 1; }); });
  sycl::free(value, queue);

  sycl::buffer<int> input(1);
  sycl::buffer<int> output(1);
  sycl::host_accessor{input}[0] = 1;
  endure("Buffers", queue, submits, [&] {
    return queue.submit([&](sycl::handler &commands) {
      const sycl::accessor from(input, commands, sycl::read_only);
      const sycl::accessor to(output, commands, sycl::write_only);
      commands.single_task([=] { to[0] = from[0]; });
    });
  });
}

} // namespace

int main(int argc, char **argv) {
  const long submits = std::max(argc > 1 ? std::strtol(argv[1], nullptr, 10) : 10'000'000, 20L * batch);
  std::puts("| Commands | First twentieth, µs | Last twentieth, µs | Growth, KiB |\n| --- | ---: | ---: | ---: |");
  const sycl::queue queue;
  endure_both_kinds(sycl::queue(sycl::property::queue::in_order()), submits);
  endure_both_kinds(queue, submits);

  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(std::chrono::seconds(2));
  std::printf("\nIdle for 2 s: %.0f µs of processor time\n",
              1e6 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC);
}
