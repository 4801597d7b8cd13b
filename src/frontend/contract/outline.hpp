// Where a program's annotations and device functions are in its files, from a compilation without marks.
#pragma once

#include "frontend/contract/host_code.hpp"
#include "ir/kernel.hpp"

namespace clang {
class Preprocessor;
}

namespace sheath::frontend {
struct device_unit;
}

namespace sheath::frontend::contract {

/// The offset of each line in a text.
std::vector<unsigned> line_starts(llvm::StringRef text);

struct file {
  std::string name{}, absolute_path{};
  std::string text{};
  unsigned base = 0;             ///< the offset of its first byte
  code tokens{};                 ///< without directives, and without what those skip
  std::vector<unsigned> lines{}; ///< as `line_starts` gives them

  report::location locate(unsigned offset) const;
};

/// The contract comments between two tokens.
struct annotation {
  std::size_t file = 0, next_token = 0;
  code content{};
  std::vector<unsigned> comments{}; ///< their offsets
  bool is_in_directive = false;
};

/// A function that a kernel runs.
struct device_function {
  std::string name{};
  report::location where{}; ///< as for a kernel: of its name, or of its class if it is an `operator()`
  std::size_t file = 0;
  unsigned body = 0, end = 0;           ///< the offsets of its braces
  std::vector<unsigned> declarations{}; ///< the offsets of its name
  std::string result_type{};            ///< empty for `void`, and if there is no one type
  std::vector<std::string> parameters{};
  bool takes_item = false, takes_reducer = false;
  code local_memory{}; ///< the variables that its outermost block declares, each with the offset of its semicolon
};

struct outline {
  std::vector<file> files{};
  std::vector<annotation> annotations{};
  std::vector<device_function> functions{};
  std::vector<host_function> host_functions{};

  report::location locate(unsigned offset) const;
};

/// Takes part in a device pass. Unless the user's files have a contract, the outline stays empty.
class outliner {
public:
  void watch(clang::Preprocessor &tokens);
  outline read(const device_unit &unit, llvm::ArrayRef<ir::kernel> kernels) const;

private:
  std::vector<std::pair<std::uint64_t, std::uint64_t>> skipped_; ///< encoded source locations
};

} // namespace sheath::frontend::contract
