// The options that sheath++ adds to Clang's.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <string>
#include <vector>

namespace sheath::driver {

struct target_choice {
  bool cpu = false;
  std::optional<unsigned> oldest_gpu{}; ///< the architecture of the PTX, if there is to be any
  std::vector<unsigned> machine_gpus{};
  bool spirv = false;
  bool is_named = false; ///< whether the command line gave these targets
  bool has_guards = true;
};

struct options {
  target_choice targets{};
  std::vector<const char *> for_clang{};
};

/// Takes our own options out of a command line, from which the program's name is already gone.
llvm::Expected<options> parse_options(llvm::ArrayRef<const char *> arguments);

/// What `--help` prints.
llvm::StringRef help_text();

} // namespace sheath::driver
