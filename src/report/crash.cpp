#include "report/crash.hpp"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Signals.h>

#include <csignal>
#include <cstdlib>

namespace sheath::report {
namespace {

format crash_format = format::text;

[[noreturn]] void end_with_fault(const llvm::Twine &cause) {
  const result outcome{{{.rule = "internal",
                         .level = severity::internal,
                         .message = ("Sheath failed: " + cause + "; please report this with the input").str()}}};
  llvm::sys::RunInterruptHandlers(); // removes half-written files
  print(outcome, crash_format);
  std::_Exit(exit_status(outcome.findings));
}

} // namespace

void report_crashes(const char *program, format style) {
  crash_format = style;
  llvm::sys::PrintStackTraceOnErrorSignal(program);
  llvm::sys::AddSignalHandler([](void *) { end_with_fault("it crashed"); }, nullptr);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN); // the write fails instead, as on a full disk
  llvm::install_fatal_error_handler([](void *, const char *reason, bool) { end_with_fault(reason); });
}

} // namespace sheath::report
