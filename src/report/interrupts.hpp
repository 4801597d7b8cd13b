// Keeping Ctrl-C from leaving a job half done.
#pragma once

#include <array>
#include <csignal>

namespace sheath::report {

/// While it lives, a signal that asks the program to end is held back. It takes effect afterwards.
class deferred_interrupts {
public:
  deferred_interrupts();
  deferred_interrupts(const deferred_interrupts &) = delete;
  ~deferred_interrupts();

private:
  static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};
  std::array<struct sigaction, signals.size()> earlier_{};
};

} // namespace sheath::report
