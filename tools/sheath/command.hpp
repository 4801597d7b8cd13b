// What the commands of `sheath` have in common. Each is a file that defines a `command` and its options.
#pragma once

#include "frontend/source.hpp"
#include "report/render.hpp"

#include <llvm/Support/CommandLine.h>

namespace sheath::tool {

class command {
public:
  /// `compiler_flags` are the words after `--`.
  using action = llvm::Expected<report::result> (*)(llvm::ArrayRef<std::string> compiler_flags);

  command(llvm::StringRef name, llvm::StringRef job, llvm::StringRef example_line, action work);

  /// Every command, in no particular order.
  static std::vector<command *> &all();

  llvm::cl::SubCommand options;
  llvm::StringRef example;
  action run;
  llvm::cl::opt<std::string> configuration;

private:
  llvm::cl::opt<report::format> format_; // for the help and for checking; `main` needs the value before parsing
};

/// `FILE...` and `-p BUILD_DIR`.
class source_options {
public:
  explicit source_options(command &owner);

  llvm::Expected<std::vector<frontend::source>> read(llvm::ArrayRef<std::string> compiler_flags) const;

private:
  llvm::cl::list<std::string> files_;
  llvm::cl::opt<std::string> build_directory_;
};

/// `-o DIR`.
struct output_option : llvm::cl::opt<std::string> {
  explicit output_option(command &owner);
};

} // namespace sheath::tool
