// RUN: sheath++ --targets=cpu -Wall -Werror %s -o %t
// RUN: env SHEATH_DEVICE=cpu %t
#include "check.hpp"

template <int Lanes>
struct needs_lanes {
  [[sycl::reqd_sub_group_size(Lanes), sycl::work_group_size_hint(64)]] void operator()(sycl::nd_item<1> /*at*/) const {}
};

struct defined_later {
  [[sycl::reqd_work_group_size(8)]] void operator()(sycl::nd_item<1> at) const;
};
void defined_later::operator()(sycl::nd_item<1> /*at*/) const {}

template <sycl::aspect Wanted>
[[sycl::device_has(Wanted)]] void helper() {}

template <std::size_t Rows>
void launch_rows(sycl::queue &queue, sycl::range<2> group) {
  constexpr int columns = Rows > 2 ? 4 : 8;
  queue.parallel_for(sycl::nd_range<2>(group, group),
                     [=](auto) [[sycl::vec_type_hint(float)]] [[sycl::reqd_work_group_size(Rows, columns)]] {});
}

int main() {
  sycl::queue queue;
  const sycl::nd_range<1> groups(64, 64);
  EXPECT_ERROR(success, queue.parallel_for(groups, needs_lanes<32>()));
  EXPECT_ERROR(kernel_not_supported, queue.parallel_for(groups, needs_lanes<16>()));
  EXPECT_ERROR(kernel_not_supported, queue.single_task([]() [[intel::reqd_sub_group_size(8)]] {}));

  EXPECT_ERROR(success, launch_rows<2>(queue, {2, 8}));
  EXPECT_ERROR(nd_range, launch_rows<2>(queue, {8, 2}));
  EXPECT_ERROR(kernel_not_supported, launch_rows<512>(queue, {512, 4}));
  EXPECT_ERROR(nd_range, queue.parallel_for(groups, defined_later()));

  EXPECT_ERROR(success, queue.single_task([]() [[sycl::device_has(sycl::aspect::fp64, sycl::aspect::cpu)]] {}));
  EXPECT_ERROR(kernel_not_supported, queue.single_task([] { helper<sycl::aspect::gpu>(); }));
  EXPECT(!sycl::is_compatible<needs_lanes<16>>(queue.get_device()));

  const auto bundle = sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context());
  EXPECT(bundle.get_kernel<needs_lanes<32>>().get_info<sycl::info::kernel::attributes>() ==
         "work_group_size_hint(64) reqd_sub_group_size(32)");
  EXPECT(bundle.get_kernel<defined_later>().get_info<sycl::info::kernel_device_specific::compile_work_group_size>(
             queue.get_device()) == sycl::range<3>(8, 1, 1));
  return finish();
}
