// RUN: sheath++ %s -o %t
// RUN: %t
// RUN: on-stand-in %t
// RUN: %if opencl %{ on-opencl %t %}
#include "check.hpp"

#include <CL/sycl.hpp>
#include <unordered_set>

namespace {

namespace about = sycl::info::device;
using sycl::usm::alloc;

void devices_belong_to_platforms() {
  std::unordered_set<sycl::device> seen;
  for (const sycl::platform &platform : sycl::platform::get_platforms()) {
    EXPECT(platform.get_info<sycl::info::platform::vendor>() == "Sheath");
    EXPECT(!platform.get_info<sycl::info::platform::version>().empty());
    for (const sycl::device &device : platform.get_devices()) {
      EXPECT(device.get_platform() == platform && device.is_cpu() != device.is_gpu() && seen.insert(device).second);
      EXPECT(!device.get_info<about::name>().empty() && device.get_info<about::max_compute_units>() >= 1);
      EXPECT(device.get_info<about::sub_group_sizes>() == std::vector<std::size_t>{32});
      EXPECT(device.get_info<about::max_work_item_sizes<3>>()[2] == 1024 &&
             device.get_info<about::local_mem_size>() >= 32768);
      EXPECT(device.has(sycl::aspect::fp64) && !device.has(sycl::aspect::image) &&
             device.get_info<about::aspects>().size() >= 8);
      EXPECT(device.get_info<about::atomic_fence_scope_capabilities>().back() == sycl::memory_scope::system);
      EXPECT_ERROR(invalid, device.get_info<about::parent_device>());
      EXPECT_ERROR(feature_not_supported,
                   device.create_sub_devices<sycl::info::partition_property::partition_equally>(1));
    }
  }
  EXPECT(seen.size() == sycl::device::get_devices().size() && sycl::device::get_devices().front() == sycl::device());
}

void selectors_score_devices() {
  EXPECT(sycl::device(sycl::cpu_selector_v).is_cpu() && cl::sycl::queue(sycl::cpu_selector()).get_device().is_cpu());
  EXPECT(sycl::device(sycl::default_selector_v) == sycl::device());
  EXPECT(sycl::device([](const sycl::device &each) { return each.is_cpu() ? 5 : 0; }).is_cpu());
  EXPECT(sycl::device(sycl::aspect_selector(sycl::aspect::fp16)) == sycl::device());
  EXPECT(sycl::device(sycl::aspect_selector({}, {sycl::aspect::gpu})).is_cpu());
  EXPECT_ERROR(runtime, sycl::queue{sycl::accelerator_selector_v});
  EXPECT_ERROR(runtime, sycl::platform{sycl::aspect_selector<sycl::aspect::image>()});
}

void queues_have_contexts_and_properties() {
  const sycl::queue plain;
  const sycl::context own;
  const sycl::queue ordered(own, sycl::device(), sycl::property::queue::in_order());
  EXPECT(plain.get_context() == sycl::queue().get_context() && ordered.get_info<sycl::info::queue::context>() == own);
  EXPECT(plain != ordered && plain == sycl::queue(plain) && ordered.is_in_order() && !plain.is_in_order());
  EXPECT_ERROR(invalid, plain.get_property<sycl::property::queue::in_order>());
  EXPECT_ERROR(invalid, sycl::context{std::vector<sycl::device>()});
  static_assert(sycl::is_property_of_v<sycl::property::queue::in_order, sycl::queue> && !sycl::is_property_v<int>);
}

void exceptions_carry_codes() {
  const sycl::context about;
  const sycl::exception error(about, sycl::errc::build, "why");
  EXPECT(error.code() == sycl::errc::build && error.category().name() == std::string("sycl") &&
         error.what() == std::string("why"));
  EXPECT(error.get_context() == about && !sycl::exception(sycl::errc::event).has_context());
  EXPECT_ERROR(invalid, sycl::exception(1, sycl::sycl_category()).get_context());
}

struct alignas(1024) wide {
  char byte;
};

void allocations_are_known() {
  const sycl::queue queue;
  const sycl::context home = queue.get_context();
  for (const alloc kind : {alloc::host, alloc::device, alloc::shared}) {
    auto *bytes = static_cast<char *>(sycl::aligned_alloc(8192, 100, queue, kind));
    wide *typed = sycl::malloc<wide>(3, queue, kind);
    EXPECT(reinterpret_cast<std::uintptr_t>(bytes) % 8192 == 0 && reinterpret_cast<std::uintptr_t>(typed) % 1024 == 0);
    EXPECT(sycl::get_pointer_type(bytes + 99, home) == kind &&
           sycl::get_pointer_type(bytes + 100, home) == alloc::unknown);
    EXPECT(sycl::get_pointer_type(bytes, sycl::context()) == alloc::unknown);
    EXPECT(sycl::get_pointer_device(typed + 2, home) == queue.get_device());
    EXPECT_ERROR(invalid, sycl::free(bytes + 1, queue));
    sycl::free(bytes, queue);
    sycl::free(typed, home);
    EXPECT(sycl::get_pointer_type(bytes, home) == alloc::unknown);
    EXPECT_ERROR(invalid, sycl::free(bytes, queue));
  }
  EXPECT(sycl::malloc_device(1UL << 50, queue) == nullptr && sycl::malloc_shared<double>(1UL << 61, queue) == nullptr);
  EXPECT(sycl::aligned_alloc_host(48, 8, home) == nullptr && sycl::malloc_host(0, queue) == nullptr);
  EXPECT_ERROR(invalid, sycl::get_pointer_device(&queue, home));
  sycl::free(nullptr, queue);

  std::vector<int, sycl::usm_allocator<int, alloc::shared>> numbers(queue);
  numbers.assign(1000, 1);
  EXPECT(sycl::get_pointer_type(&numbers.back(), home) == alloc::shared);
  EXPECT_ERROR(memory_allocation, numbers.reserve(1UL << 50));
}

} // namespace

int main() {
  devices_belong_to_platforms();
  selectors_score_devices();
  queues_have_contexts_and_properties();
  exceptions_carry_codes();
  allocations_are_known();
  return finish();
}
