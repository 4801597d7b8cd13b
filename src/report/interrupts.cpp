#include "report/interrupts.hpp"

#include <atomic>

namespace sheath::report {
namespace {

std::atomic<int> held_back = 0;

} // namespace

deferred_interrupts::deferred_interrupts() {
  struct sigaction hold{};
  hold.sa_handler = [](int number) { held_back = number; };
  hold.sa_flags = SA_RESTART;
  for (std::size_t index = 0; index < interrupt_signals.size(); ++index)
    sigaction(interrupt_signals[index], &hold, &earlier_[index]);
}

deferred_interrupts::~deferred_interrupts() {
  for (std::size_t index = 0; index < interrupt_signals.size(); ++index)
    sigaction(interrupt_signals[index], &earlier_[index], nullptr);
  if (const int number = held_back.exchange(0))
    std::ignore = std::raise(number);
}

} // namespace sheath::report
