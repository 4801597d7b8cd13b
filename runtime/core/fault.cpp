#include "core/fault.hpp"

#include <sheath/fault.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <iterator>

namespace sheath {
namespace {

void print_fault(const fault_report &what) {
  std::fprintf(stderr, "sheath: fault (%s): %s\n", name_of(what.code), what.message);
}

std::atomic<fault_handler> installed{print_fault};
std::atomic<bool> faulted{false};

} // namespace

bool runtime::has_faulted() { return faulted; }

fault_handler set_fault_handler(fault_handler handler) noexcept {
  return installed.exchange(handler != nullptr ? handler : print_fault);
}

void report_fault(const fault_report &what) noexcept {
  static thread_local bool handling = false;
  const fault_handler handler = handling ? print_fault : installed.load(); // a handler may itself fail
  handling = true;
  faulted = true;
  std::fflush(stdout);
  handler(what);
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

const char *name_of(status_code code) noexcept {
  static constexpr const char *names[] = {"success",
                                          "runtime",
                                          "kernel",
                                          "accessor",
                                          "nd_range",
                                          "event",
                                          "kernel_argument",
                                          "build",
                                          "invalid",
                                          "memory_allocation",
                                          "platform",
                                          "profiling",
                                          "feature_not_supported",
                                          "kernel_not_supported",
                                          "backend_mismatch",
                                          "missed_deadline",
                                          "sealed"};
  const auto index = static_cast<std::size_t>(code);
  return index < std::size(names) ? names[index] : "unknown";
}

} // namespace sheath
