#include "driver/linker.hpp"

#include "report/finding.hpp"
#include "report/standard_error.hpp"

#include <csignal>
#include <cstring>

namespace sheath::driver {
namespace {

/// Empty unless the messages tell of a write that failed.
std::string reason_in(llvm::StringRef messages) {
  if (messages.contains(strsignal(SIGBUS))) // the output is mapped into memory, and a page finds no room
    return "the disk or your quota is full";
  if (std::string too_large = std::make_error_code(std::errc::file_too_large).message(); messages.contains(too_large))
    return too_large;
  return messages.split("IO failure on output stream: ").second.split('\n').first.str();
}

} // namespace

llvm::Expected<bool> run_linker(const clang::driver::Compilation &compilation, const clang::driver::Command &link) {
  clang::driver::Command job = link;
  if (llvm::errs().has_colors() && llvm::StringRef(job.getExecutable()).ends_with("ld.lld")) { // it sees no terminal
    llvm::opt::ArgStringList words{"--color-diagnostics"};
    words.append(link.getArguments());
    job.replaceArguments(words);
  }
  int status = 0;
  const clang::driver::Command *failed = nullptr;
  const std::string messages = report::standard_error_of([&] { status = compilation.ExecuteCommand(job, failed); });
  if (const std::string reason = reason_in(messages); status != 0 && !reason.empty())
    return report::refusal("output.unwritable", "cannot write this file: " + reason,
                           {job.getOutputFilenames().front()});
  llvm::errs() << messages;
  return status == 0;
}

} // namespace sheath::driver
