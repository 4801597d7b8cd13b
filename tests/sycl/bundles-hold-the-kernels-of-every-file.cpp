// RUN: sheath++ -O0 -c -DOTHER_FILE %s -o %t.o
// RUN: sheath++ -O0 -Wl,--gc-sections %s %t.o -o %t
// RUN: %t
// RUN: %if opencl %{ on-opencl %t %}
#include "check.hpp"

inline constexpr sycl::specialization_id<int> gain(1);
inline constexpr sycl::specialization_id<int> unused(0);
class amplify;
class idle;

void launch_amplify(sycl::handler &handler, int *out);

#ifdef OTHER_FILE

void launch_amplify(sycl::handler &handler, int *out) {
  handler.single_task<amplify>([=](sycl::kernel_handler given) { *out = given.get_specialization_constant<gain>(); });
}

#else

int main() {
  using sycl::bundle_state;
  sycl::queue queue;
  const sycl::context home = queue.get_context();
  const shared_array<int> out(queue, 1);
  const auto launch_idle = [](sycl::handler &handler) { handler.single_task<idle>([] {}); };
  EXPECT(sycl::get_kernel_ids().size() == 2);

  auto input = sycl::get_kernel_bundle<amplify, bundle_state::input>(home);
  EXPECT(input.has_specialization_constant<gain>() && !input.has_specialization_constant<unused>());
  input.set_specialization_constant<gain>(5);
  const auto built = sycl::link(sycl::compile(input));
  input.set_specialization_constant<gain>(6);
  EXPECT(built == sycl::build(input) && !built.has_kernel<idle>());
  queue.submit([&](sycl::handler &handler) {
    handler.use_kernel_bundle(built);
    EXPECT_ERROR(invalid, handler.set_specialization_constant<gain>(7));
    launch_amplify(handler, out.data);
  });
  queue.wait();
  EXPECT(out[0] == 5);

  EXPECT_ERROR(kernel_not_supported, queue.submit([&](sycl::handler &handler) {
    handler.use_kernel_bundle(built);
    launch_idle(handler);
  }));
  const auto other = sycl::get_kernel_bundle<idle, bundle_state::executable>(home);
  EXPECT(!other.contains_specialization_constants());
  const auto joined = sycl::join(std::vector{built, other, built});
  EXPECT(joined == sycl::get_kernel_bundle<bundle_state::executable>(home) && joined.end() - joined.begin() == 2);
  EXPECT(joined.get_specialization_constant<gain>() == 5);

  const auto foreign = sycl::get_kernel_bundle<bundle_state::executable>(sycl::context(queue.get_device()));
  EXPECT_ERROR(invalid, sycl::join(std::vector{built, foreign}));
  EXPECT_ERROR(invalid, queue.submit([&](sycl::handler &handler) { handler.use_kernel_bundle(foreign); }));
  EXPECT_ERROR(invalid, sycl::build(input, std::vector<sycl::device>()));
  return finish();
}

#endif
