#include "cuda/driver.hpp"

#include "core/quarantine.hpp"

#include <dlfcn.h>

namespace sheath::runtime::cuda {
namespace {

template <class Function>
status bind(void *library, const char *symbol, Function *&function) {
  function = reinterpret_cast<Function *>(dlsym(library, symbol));
  if (function == nullptr)
    return fail(status::platform, "the NVIDIA driver is too old: it lacks %s", symbol);
  return status::success;
}

/// The errors with which the driver reports that a kernel went wrong as it ran.
bool is_kernel_fault(result code) { return code == 700 || code == 702 || code == 710 || (code >= 714 && code <= 719); }

/// After those, and after a memory error that could not be corrected, no call succeeds any more.
bool is_loss(result code) { return is_kernel_fault(code) || code == 214; }

std::atomic<result> loss{ok};
std::atomic<bool> loss_is_reported{false};
thread_local handle current_context = nullptr;

} // namespace

driver_functions driver;

status load_driver() {
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    return fail(status::platform, "the NVIDIA driver is not installed (%s)", dlerror());
#define SHEATH_CUDA_BIND(name, symbol, ...) SHEATH_TRY(bind(library, #symbol, driver.name.raw));
  SHEATH_CUDA_FUNCTIONS(SHEATH_CUDA_BIND)
#undef SHEATH_CUDA_BIND
  if (void *newer = dlsym(library, "cuStreamWriteValue32_v2")) // the first form needs a setting of the kernel module
    driver.write_value.raw = reinterpret_cast<decltype(driver.write_value.raw)>(newer);
  return check(driver.init(0), "starting");
}

result make_current(handle context) { return driver.set_context(current_context = context); }

bool deserves_retry(result code) {
  if (is_loss(code))
    loss = code;
  handle before = current_context; // the memory may be another GPU's
  return code == out_of_memory && release_held_memory() && make_current(before) == ok;
}

status check_for_loss() { return check(loss.load(std::memory_order_relaxed), "running earlier commands"); }

bool is_loss_reported() { return loss_is_reported; }

status driver_failure(result code, const char *doing) {
  if (is_loss(code))
    loss_is_reported = true;
  const char *text = nullptr;
  if (driver.error_text(code, &text) != ok || text == nullptr)
    text = "unknown error";
  const status kind = code == out_of_memory   ? status::memory_allocation
                      : is_kernel_fault(code) ? status::kernel
                                              : status::runtime;
  return fail(kind, "CUDA failed while %s: %s (error %d)", doing, text, code);
}

} // namespace sheath::runtime::cuda
