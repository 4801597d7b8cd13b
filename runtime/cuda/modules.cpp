// Choosing and loading the code of a source file for a GPU.
#include "cuda/device.hpp"

#include "core/deadline.hpp"

#include <algorithm>

namespace sheath::runtime::cuda {
namespace {

struct loaded_image {
  handle modules[max_devices] = {};
};

/// Machine code runs on later GPUs of its major version, and PTX on all later ones.
bool runs_on(const abi::cuda_code &code, std::uint32_t architecture) {
  return code.architecture <= architecture && (code.is_ptx != 0 || code.architecture / 10 == architecture / 10);
}

const abi::cuda_code *best_code(const abi::image &image, std::uint32_t architecture) {
  const auto merit = [](const abi::cuda_code &code) { return std::pair(code.is_ptx == 0, code.architecture); };
  const abi::cuda_code *best = nullptr;
  for (const abi::cuda_code &each : std::span(image.cuda, image.cuda_count))
    if (runs_on(each, architecture) && (best == nullptr || merit(each) > merit(*best)))
      best = &each;
  return best;
}

status wrong_architecture(const kernel &which, const device_info &info) {
  const status code = fail(status::kernel_not_supported, "kernel %.200s was built for %s", which.code->source_name,
                           which.image->cuda_count == 0 ? "no NVIDIA GPU, " : "");
  std::uint32_t named = 0;
  for (const abi::cuda_code &each : std::span(which.image->cuda, which.image->cuda_count))
    if (std::exchange(named, each.architecture) != each.architecture)
      (void)fail(code, "%ssm_%u, ", last_message(), each.architecture);
  return fail(code, "%sbut %s is %s; add %s to the --targets of sheath++, or set SHEATH_DEVICE=cpu", last_message(),
              info.name, info.architecture, info.architecture);
}

} // namespace

status gpu::load_module(const kernel &which, handle &module) {
  static std::mutex all_images;
  const std::scoped_lock lock(all_images);
  abi::image &image = *which.image;
  if (image.loaded == nullptr)
    image.loaded = new (take_from_store(sizeof(loaded_image))) loaded_image;

  handle &kept = static_cast<loaded_image *>(image.loaded)->modules[info.index];
  if (kept == nullptr) {
    const abi::cuda_code *code = best_code(image, architecture_);
    if (code == nullptr)
      return wrong_architecture(which, info);
    refuse_if_sealed("loading kernels");
    SHEATH_TRY(check(driver.load_module(&module, code->data), "loading kernels"));
    kept = module;
  }
  module = kept;
  return status::success;
}

status gpu::load_variant(handle module, const char *symbol, handle &function, std::uint32_t &max_items) const {
  constexpr const char *doing = "loading a kernel";
  int max_threads = 0;
  int static_bytes = 0;
  SHEATH_TRY(check(driver.find_function(&function, module, symbol), doing));
  SHEATH_TRY(check(driver.get_function_attribute(&max_threads, function_attribute::max_threads, function), doing));
  SHEATH_TRY(
      check(driver.get_function_attribute(&static_bytes, function_attribute::static_shared_bytes, function), doing));
  max_items = max_threads;
  std::uint32_t all_bytes = 0;
  SHEATH_TRY(read(attribute::max_shared_bytes, all_bytes));
  return check(driver.set_function_attribute(function, function_attribute::max_dynamic_shared_bytes,
                                             static_cast<int>(all_bytes) - static_bytes),
               doing);
}

status gpu::load_function(kernel &which) {
  const timed_wait limit("loading a kernel", driver_allowance);
  const std::scoped_lock lock(first_use_);
  auto &loaded = which.cuda[info.index];
  if (loaded.function != nullptr)
    return status::success;

  handle module = nullptr;
  handle function = nullptr;
  SHEATH_TRY(enter());
  SHEATH_TRY(load_module(which, module));
  SHEATH_TRY(load_variant(module, which.code->cuda_name, function, loaded.max_items));
  if (const char *symbol = which.code->cuda_fast_name)
    SHEATH_TRY(load_variant(module, symbol, loaded.fast_function, loaded.fast_max_items));
  if (const abi::guards *guarded = which.code->guarded; guarded != nullptr && guarded->cuda_tolerant_name != nullptr)
    SHEATH_TRY(load_variant(module, guarded->cuda_tolerant_name, loaded.tolerant_function, loaded.tolerant_max_items));
  if (which.code->prints != 0)
    needs_driver_waits = true;
  loaded.max_items = std::min(loaded.max_items, which.code->max_items);
  std::atomic_ref(loaded.function).store(function, std::memory_order_release);
  return status::success;
}

void gpu::load_transfers() {
  const std::scoped_lock lock(first_use_);
  transfers.load();
}

/// The driver loads a kernel's code when it is first asked for it. One that cannot run here fails at its launch.
status gpu::prepare(std::span<abi::image *const> images) {
  SHEATH_TRY(enter());
  load_transfers();
  for (abi::image *image : images) {
    for (const abi::kernel &code : kernels_of(*image)) {
      kernel unused{};
      unused.code = &code;
      unused.image = image;
      if (best_code(*image, architecture_) != nullptr)
        SHEATH_TRY(load_function(unused));
    }
  }
  return status::success;
}

status gpu::load(kernel &which, std::uint32_t &max_items) {
  if (std::atomic_ref(which.cuda[info.index].function).load(std::memory_order_acquire) == nullptr)
    SHEATH_TRY(load_function(which));
  max_items = which.cuda[info.index].max_items;
  return status::success;
}

} // namespace sheath::runtime::cuda
