#include "driver/dependencies.hpp"

#include <clang/Basic/MakeSupport.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace sheath::driver {
namespace {

/// Where the first line ends that is not continued.
std::size_t end_of_rule(llvm::StringRef text) {
  std::size_t end = text.find('\n');
  while (end != text.npos && text.take_front(end).ends_with("\\"))
    end = text.find('\n', end + 1);
  return std::min(end, text.size());
}

} // namespace

void add_dependencies(llvm::ArrayRef<std::string> headers, const clang::DependencyOutputOptions &output) {
  if (output.OutputFile.empty() || output.Targets.empty())
    return;
  // CMake's Makefiles read only the first rule. Only what cannot be read back, such as a pipe, gets a second.
  std::string written = llvm::join(output.Targets, " ") + ":\n";
  const bool is_file = llvm::sys::fs::is_regular_file(output.OutputFile);
  if (const auto buffer = is_file ? llvm::MemoryBuffer::getFile(output.OutputFile) : std::errc::invalid_seek)
    written = (*buffer)->getBuffer();

  const std::size_t end = end_of_rule(written);
  const std::string rule = written.substr(0, end) + " ";
  std::string more, phony;
  for (const std::string &header : headers) {
    llvm::SmallString<128> quoted;
    clang::quoteMakeTarget(llvm::sys::path::remove_leading_dotslash(header), quoted);
    if (llvm::StringRef(rule).contains((" " + quoted + " ").str()))
      continue;
    more += (" \\\n  " + quoted).str();
    phony += output.UsePhonyTargets ? (quoted + ":\n").str() : "";
  }
  if (more.empty())
    return;
  std::error_code error;
  llvm::raw_fd_ostream out(output.OutputFile, error, is_file ? llvm::sys::fs::OF_None : llvm::sys::fs::OF_Append);
  if (!error) // or the host pass has reported why
    out << written.insert(end, more) << phony;
}

} // namespace sheath::driver
