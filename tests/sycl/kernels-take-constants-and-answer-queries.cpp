// RUN: sheath++ %s -o %t
// RUN: %t
// RUN: env SHEATH_CPU_QUEUE=deferred %t
// RUN: on-stand-in %t
// RUN: %if opencl %{ on-opencl %t %}
#include "check.hpp"

#include <array>

constexpr sycl::specialization_id<int> offset(7);
constexpr sycl::specialization_id<int> scale(1);
constexpr sycl::specialization_id<std::array<short, 9>> taps;

class filter;

int main() {
  sycl::queue queue;
  const shared_array<int> out(queue, 3 * 9);
  for (int round = 0; round < 3; ++round)
    queue.submit([&](sycl::handler &handler) {
      if (round != 0) {
        handler.set_specialization_constant<scale>(-1);
        handler.set_specialization_constant<taps>({1, 2, 3, 4, 5, 6, 7, 8, 9});
      }
      handler.parallel_for<filter>(9, [data = &out[9 * round]](sycl::id<1> i, sycl::kernel_handler constants) {
        data[i] = constants.get_specialization_constant<offset>() +
                  constants.get_specialization_constant<scale>() * constants.get_specialization_constant<taps>()[i];
      });
      if (round == 2)
        handler.set_specialization_constant<scale>(10);
      EXPECT(handler.get_specialization_constant<offset>() == 7);
    });
  queue.wait();
  EXPECT(out[8] == 7 && out[9] == 6 && out[17] == -2 && out[26] == 97);

  const auto bundle = sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context());
  const sycl::kernel kernel = bundle.get_kernel(sycl::get_kernel_id<filter>());
  EXPECT(kernel.get_info<sycl::info::kernel_device_specific::work_group_size>(queue.get_device()) >= 256);
  EXPECT(bundle.has_kernel<filter>() && sycl::is_compatible<filter>(queue.get_device()));
  EXPECT(sycl::get_kernel_id<filter>().get_name() == std::string("filter"));
  EXPECT_ERROR(runtime, sycl::get_kernel_id<class missing>());
  EXPECT_ERROR(invalid, kernel.get_info<sycl::info::kernel::num_args>());
  EXPECT_ERROR(invalid, queue.submit([&](sycl::handler &handler) { handler.single_task(kernel); }));

  int *sum = &out[0];
  *sum = 0;
  queue.parallel_for(10, sycl::reduction(sum, sycl::plus<>()),
                     [](sycl::id<1>, auto &total, sycl::kernel_handler given) {
                       total += given.get_specialization_constant<offset>();
                     });
  queue.wait();
  EXPECT(*sum == 70);
  return finish();
}
