// Sealing: everything that is made at first use is made now.
#include "core/deadline.hpp"
#include "core/heap.hpp"
#include "core/scheduler.hpp"

#include <sheath/seal.hpp>

#include <mutex>

namespace sheath::runtime {
namespace {

/// The program's files that have kernels.
struct image_list {
  std::mutex lock;
  stored_vector<abi::image *> each;
};

status prepare_devices() {
  image_list &images = immortal<image_list>();
  const std::scoped_lock lock(images.lock);
  for (device *used : std::span(used_devices.each, used_devices.count))
    SHEATH_TRY(used->prepare(images.each));
  return status::success;
}

status prepare() {
  SHEATH_TRY(start_watchdog());
  SHEATH_TRY(scheduler::start_spare_threads());
  const timed_wait limit("sealing the runtime", driver_allowance);
  SHEATH_TRY(prepare_devices());
  for (queue *each = scheduler::first_queue(); each != nullptr; each = each->next)
    if (each->direct != nullptr)
      SHEATH_TRY(each->direct->prepare());
  return status::success;
}

} // namespace
} // namespace sheath::runtime

void __sheath_add_image(sheath::abi::image *added) noexcept {
  auto &images = sheath::runtime::immortal<sheath::runtime::image_list>();
  const std::scoped_lock lock(images.lock);
  images.each.push_back(added);
}

void __sheath_remove_image(sheath::abi::image *removed) noexcept {
  auto &images = sheath::runtime::immortal<sheath::runtime::image_list>();
  const std::scoped_lock lock(images.lock);
  std::erase(images.each, removed);
}

void sheath::seal() noexcept {
  if (runtime::is_sealed())
    return;
  if (const status_code outcome = runtime::prepare(); outcome != status_code::success)
    report_fault({outcome, runtime::last_message()});
  runtime::mark_sealed();
}
