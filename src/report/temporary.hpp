// Folders for work in progress, of which nothing is left after Ctrl-C or a crash.
#pragma once

#include <llvm/Support/Error.h>

#include <memory>
#include <string>

namespace sheath::report {

/// The absolute path of a folder, which is removed with all that it holds when this is.
using temporary_folder = std::unique_ptr<const std::string, void (*)(const std::string *)>;

llvm::Expected<temporary_folder> make_temporary_folder();

/// For a program that is about to end without running destructors.
void remove_temporary_folders();

} // namespace sheath::report
