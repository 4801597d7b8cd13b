// Runs a program on copies of its inputs, and collects all that it puts out.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <map>
#include <set>

namespace sheath::harden {

/// A command line without its program.
struct invocation {
  std::vector<std::string> arguments{};
  std::string standard_input{};    ///< a path, or empty
  std::set<std::string> inputs{};  ///< absolute: the files and folders that the program finds
  std::set<std::string> folders{}; ///< absolute: those that hold a path which the line names
};

/// Splits `line` into words as a shell would, and expands nothing. Only `< FILE` has a meaning.
llvm::Expected<invocation> parse_invocation(llvm::StringRef line, llvm::ArrayRef<std::string> more_inputs);

struct outputs {
  int status = 0;      ///< negative if it did not end by itself
  std::string ended{}; ///< how, in words
  /// Standard output, standard error, and each file that it made or changed, by its path from the current folder.
  std::map<std::string, std::string> contents{};
};

/// The program sees `scratch`/root as the root of the paths that `call` names, and starts in the current folder's
/// place there. So it changes none of the user's files, and every run sees the same paths.
llvm::Expected<outputs> run_in_copy(const std::string &program, const invocation &call, const std::string &scratch,
                                    unsigned seconds);

} // namespace sheath::harden
