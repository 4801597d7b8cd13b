// A Simulink model's ZIP archive.
#pragma once

#include <llvm/Support/Error.h>

#include <map>

namespace sheath::rewrite::model {

/// Texts by their path in the archive.
using archive_parts = std::map<std::string, std::string>;

/// The XML files of the folder `simulink`. `path` is for messages.
llvm::Expected<archive_parts> read_parts(const std::string &path, llvm::StringRef archive);

/// The archive with new texts for some of its parts. All else, their times too, stays as it is.
llvm::Expected<std::string> replace_parts(const std::string &path, llvm::StringRef archive,
                                          const archive_parts &changed);

} // namespace sheath::rewrite::model
