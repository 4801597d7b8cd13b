// The source lines that findings are about.
#pragma once

#include "report/finding.hpp"

#include <llvm/Support/MemoryBuffer.h>

#include <map>

namespace sheath::report {

/// The lines of a text without their ends.
std::vector<llvm::StringRef> lines_of(llvm::StringRef text);

/// Reads each file once.
class source_lines {
public:
  /// Takes `text`, which must outlive this object, in place of what is on disk.
  void add(const std::string &file, llvm::StringRef text);

  /// Empty if there is no such line, as in a ZIP archive.
  llvm::StringRef at(const location &where);

private:
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> read_;
  std::map<std::string, std::vector<llvm::StringRef>> files_;
};

} // namespace sheath::report
