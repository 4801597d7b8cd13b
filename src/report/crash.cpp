#include "report/crash.hpp"

#include "report/interrupts.hpp"
#include "report/temporary.hpp"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Signals.h>

#include <csignal>
#include <cstdlib>
#include <map>

namespace sheath::report {
namespace {

format crash_format = format::text;

void remove_unfinished_files() {
  llvm::sys::RunInterruptHandlers();
  remove_temporary_folders();
}

[[noreturn]] void end_with(const finding &cause) {
  remove_unfinished_files();
  print({{cause}}, crash_format);
  std::_Exit(exit_status(cause));
}

finding own_fault(const llvm::Twine &cause) {
  return {"internal", severity::internal, ("Sheath failed: " + cause + "; please report this with the input").str()};
}

/// LLVM's streams end the program when a write has failed, as on a full disk.
void on_fatal_error(void *, const char *text, bool) {
  llvm::StringRef reason = text;
  end_with(reason.consume_front("IO failure on output stream: ")
               ? finding{"output.unwritable", severity::refused, "cannot write the output: " + reason.str()}
               : own_fault(reason));
}

void on_interrupt(int number) {
  std::ignore = std::signal(number, SIG_DFL);
  remove_unfinished_files();
  std::ignore = std::raise(number);
}

} // namespace

void report_crashes(const char *program, format style) {
  crash_format = style;
  std::map<int, bool> is_ignored; // as under nohup
  for (const int number : interrupt_signals)
    is_ignored[number] = std::signal(number, SIG_IGN) == SIG_IGN;
  llvm::sys::PrintStackTraceOnErrorSignal(program);
  llvm::sys::AddSignalHandler([](void *) { end_with(own_fault("it crashed")); }, nullptr);
  llvm::install_fatal_error_handler(on_fatal_error);
  std::ignore = std::atexit(llvm::sys::RunInterruptHandlers); // Clang leaves its draft behind when a write fails
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);                // the write fails instead, as on a full disk
  for (const auto &[number, stays_ignored] : is_ignored)
    std::ignore = std::signal(number, stays_ignored ? SIG_IGN : on_interrupt);
}

} // namespace sheath::report
