// Keeping Ctrl-C from leaving a job half done.
#pragma once

#include <array>
#include <csignal>

namespace sheath::report {

/// The signals that ask a program to end.
inline constexpr std::array interrupt_signals{SIGINT, SIGTERM, SIGHUP};

/// While it lives, such a signal is held back. It takes effect afterwards.
class deferred_interrupts {
public:
  deferred_interrupts();
  deferred_interrupts(const deferred_interrupts &) = delete;
  ~deferred_interrupts();

private:
  std::array<struct sigaction, interrupt_signals.size()> earlier_{};
};

} // namespace sheath::report
