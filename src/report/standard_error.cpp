#include "report/standard_error.hpp"

#include <llvm/Support/FileSystem.h>

#include <fcntl.h>
#include <thread>
#include <unistd.h>

namespace sheath::report {

std::string standard_error_of(llvm::function_ref<void()> work) {
  const int shown = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  int ends[2];
  if (shown < 0 || pipe2(ends, O_CLOEXEC) != 0) {
    work();
    return {};
  }
  llvm::SmallString<0> text;
  std::thread reader([&] { llvm::consumeError(llvm::sys::fs::readNativeFileToEOF(ends[0], text)); });
  dup2(ends[1], STDERR_FILENO);
  close(ends[1]);
  work();
  dup2(shown, STDERR_FILENO);
  close(shown);
  reader.join();
  close(ends[0]);
  return text.str().str();
}

} // namespace sheath::report
