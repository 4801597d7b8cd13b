// Finding and choosing devices.
#include "core/device.hpp"
#include "cpu/device.hpp"
#include "cuda/device.hpp"
#include "opencl/discover.hpp"

#include <algorithm>
#include <cstdio>

namespace sheath::runtime {
namespace {

device_list start(status (*discover)(device_list &)) {
  device_list list;
  list.problem = discover(list);
  if (list.count == 0)
    std::snprintf(list.why_absent, sizeof list.why_absent, "%s", last_message());
  return list;
}

status first_device(backend kind, device *&chosen) {
  const device_list &list = devices_of(kind);
  if (list.count == 0)
    return fail(list.problem == status::invalid ? status::invalid : status::runtime, "there is no %s device: %s",
                name_of(kind), list.why_absent);
  chosen = list.devices[0];
  return status::success;
}

} // namespace

constinit device_set used_devices;

status device_set::add(device &used) {
  static std::mutex adding;
  const std::scoped_lock lock(adding);
  if (std::find(each, each + count, &used) != each + count)
    return status::success;
  if (count == std::size(each))
    return fail(status::memory_allocation, "a program can use at most %zu contexts of OpenCL", std::size(each));
  each[count] = &used;
  ++count;
  return status::success;
}

const device_list &devices_of(backend kind) {
  if (kind == backend::cuda) {
    static const device_list gpus = start(cuda::discover);
    return gpus;
  }
  if (kind == backend::opencl) {
    static const device_list others = start(opencl::discover);
    return others;
  }
  static const device_list cpus = start(cpu::discover);
  return cpus;
}

const char *name_of(backend kind) noexcept {
  constexpr const char *names[] = {"cpu", "cuda", "opencl"};
  return names[static_cast<int>(kind)];
}

device *device_at(backend kind, std::size_t index) noexcept {
  const device_list &list = devices_of(kind);
  return index < list.count ? list.devices[index] : nullptr;
}

const char *why_absent(backend kind) noexcept {
  const device_list &list = devices_of(kind);
  return list.count == 0 ? list.why_absent : nullptr;
}

status default_device(device *&chosen) noexcept {
  int asked = -1;
  SHEATH_TRY(read_setting("SHEATH_DEVICE", {"cpu", "cuda", "opencl"}, asked));
  if (asked >= 0)
    return first_device(backends[asked], chosen);
  const device_list &gpus = devices_of(backend::cuda);
  return first_device(gpus.count > 0 || gpus.problem == status::invalid ? backend::cuda : backend::cpu, chosen);
}

const device_info &info_of(const device &of) noexcept { return of.info; }

} // namespace sheath::runtime
