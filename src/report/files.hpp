// Reading and writing whole files, with failures as findings.
#pragma once

#include <llvm/Support/Error.h>

#include <string>

namespace sheath::report {

/// As UTF-8 without a byte-order mark, from that, from UTF-16 with one, or else from Latin-1. Refuses a file of more
/// than `most_bytes`.
llvm::Expected<std::string> read_text(const std::string &path, std::size_t most_bytes);

/// Makes the folders above it. After a full disk or an interrupt, the file is as it was.
llvm::Error write_file(const std::string &path, llvm::StringRef text);

/// Without `.` and `..`.
std::string absolute(llvm::StringRef path);

/// `path` as seen from `folder`, which is absolute. An empty path stays so.
std::string path_from(llvm::StringRef folder, llvm::StringRef path);

std::string current_folder();

} // namespace sheath::report
