// What it costs to submit and to wait, under any SYCL compiler.
#include "measure.hpp"

#include <sycl/sycl.hpp>
#ifdef __SHEATH__
#include <sheath/sequence.hpp>
#endif

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  std::printf("%s\n", queue.get_device().get_info<sycl::info::device::name>().c_str());
  int *counter = sycl::malloc_device<int>(1, queue);
  int *result = sycl::malloc_host<int>(1, queue);
  const auto launch = [&](int times) {
    for (int i = 0; i < times; ++i)
      queue.single_task([=] { *counter = i; });
  };

  measure("a launch and a wait", 5000, [&] {
    launch(1);
    queue.wait();
  });
  measure("a launch, a copy and a wait", 5000, [&] {
    launch(1);
    queue.copy(counter, result, 1).wait();
  });
  for (const int times : {2, 3, 30}) {
    const auto step = [&] {
      launch(times);
      queue.wait();
    };
    measure((std::to_string(times) + " launches and a wait").c_str(), 1000, step);
#ifdef __SHEATH__
    sheath::recorded_sequence sequence;
    measure("  as a recorded sequence", 1000, [&] { sequence.run(queue, step); });
#endif
  }
  sycl::free(counter, queue);
  sycl::free(result, queue);
}
