#include "opencl/context.hpp"

#include "core/quarantine.hpp"
#include "opencl/device.hpp"
#include "opencl/discover.hpp"

#include <algorithm>
#include <numeric>

namespace sheath::runtime::opencl {
namespace {

constexpr const char *viewing = "making a memory object";

std::atomic<bool> has_reported_loss{false};

} // namespace

bool is_loss_reported() { return has_reported_loss; }

member &context::add_member(cl_device_id id, const device_info &info) {
  return *members.emplace_back(new (take_from_store(sizeof(member))) member(*this, id, info));
}

status context::open() {
  if (const cl_int code = loss_.load(std::memory_order_relaxed); code != CL_SUCCESS)
    return lose(code);
  if (handle() != nullptr)
    return status::success;
  const std::scoped_lock lock(lock_);
  if (handle() != nullptr)
    return status::success;
  cl_device_id ids[max_devices] = {};
  std::ranges::transform(members, ids, &member::id);
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform),
                                              0};
  cl_context made = nullptr;
  SHEATH_TRY(
      create(made, "opening the device", driver.create_context, properties, members.size(), ids, nullptr, nullptr));
  handle_ = made;
  return status::success;
}

status context::lose(cl_int code) {
  loss_ = code;
  has_reported_loss = true;
  (void)driver_failure(code, "running earlier commands");
  return status::kernel;
}

status context::allocate(cl_svm_mem_flags flags, std::size_t bytes, void *&block) {
  SHEATH_TRY(open());
  const auto succeeds = [&] { return (block = driver.allocate(handle(), flags, bytes, 0)) != nullptr; };
  if (!succeeds() && !(release_held_memory() && succeeds()))
    return fail(status::memory_allocation, "OpenCL has no room for %zu bytes", bytes);
  const std::scoped_lock lock(lock_);
  blocks_.push_back(block);
  sizes_.push_back(bytes);
  ++version_;
  return status::success;
}

void context::release(void *block) {
  const std::scoped_lock lock(lock_);
  std::erase_if(views_, [&](const view &each) {
    if (each.block == block)
      (void)driver.release_memory(each.handle);
    return each.block == block;
  });
  const std::size_t index = std::ranges::find(blocks_, block) - blocks_.begin();
  blocks_[index] = blocks_.back();
  sizes_[index] = sizes_.back();
  blocks_.pop_back();
  sizes_.pop_back();
  ++version_;
  driver.free(handle(), block);
}

std::size_t context::allocated_bytes() {
  const std::scoped_lock lock(lock_);
  return std::accumulate(sizes_.begin(), sizes_.end(), std::size_t{0});
}

status context::whole_view(std::size_t index, cl_mem &found) {
  for (const view &each : views_)
    if (each.block == blocks_[index] && each.start == nullptr)
      return found = each.handle, status::success;
  SHEATH_TRY(create(found, viewing, driver.create_buffer, handle(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                    sizes_[index], blocks_[index]));
  views_.push_back({blocks_[index], nullptr, sizes_[index], found});
  return status::success;
}

status context::alias(const void *start, std::size_t bytes, cl_mem &found) {
  const std::scoped_lock lock(lock_);
  for (const view &each : views_)
    if (each.start == start && each.bytes == bytes)
      return found = each.handle, status::success;
  for (std::size_t index = 0; index < blocks_.size(); ++index) {
    const cl_buffer_region region{address_of(start) - address_of(blocks_[index]), std::max<std::size_t>(bytes, 1)};
    if (region.origin >= sizes_[index])
      continue;
    cl_mem whole = nullptr;
    SHEATH_TRY(whole_view(index, whole));
    SHEATH_TRY(create(found, viewing, driver.create_sub_buffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region));
    views_.push_back({blocks_[index], start, bytes, found});
    return status::success;
  }
  return fail(status::invalid, "this memory does not belong to the OpenCL context");
}

status context::show_blocks(cl_kernel to, std::uint64_t &seen) {
  const std::scoped_lock lock(lock_);
  if (seen != version_)
    SHEATH_TRY(check(driver.set_reach(to, CL_KERNEL_EXEC_INFO_SVM_PTRS, blocks_.size() * sizeof(void *),
                                      static_cast<const void *>(blocks_.data())),
                     "launching"));
  seen = version_;
  return status::success;
}

} // namespace sheath::runtime::opencl
