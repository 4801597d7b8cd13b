// Whether two outputs agree, exactly or within a tolerance.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Regex.h>

#include <set>

namespace sheath::harden {

/// Two numbers agree if they differ by at most `absolute + relative * |original|`.
struct tolerance {
  double relative = 0;
  double absolute = 0;

  [[nodiscard]] bool is_exact() const { return relative == 0 && absolute == 0; }
};

/// How to read binary files as numbers.
struct array_format {
  llvm::GlobPattern files;
  std::size_t header = 0; ///< bytes before the first element, which must be equal
  std::size_t size = 1;
  long double (*read)(const char *) = nullptr;
};

/// From `GLOB=TYPE` or `GLOB=TYPE@HEADER`. The result refers to `text`.
llvm::Expected<array_format> parse_array_format(llvm::StringRef text);

struct comparison_rules {
  tolerance allowed{};
  std::vector<llvm::Regex> ignored{}; ///< lines of text that are left out
  std::vector<array_format> arrays{};
};

struct comparison {
  llvm::StringRef unit{}; ///< "line", "element" or "byte"
  std::size_t compared = 0;
  bool is_identical = true;
  double largest_error = 0;          ///< among the numbers that agree
  std::set<std::size_t> different{}; ///< the units that do not agree, counted from 1 in the original; at most 10,000
};

comparison compare(llvm::StringRef name, llvm::StringRef original, llvm::StringRef other,
                   const comparison_rules &rules);

} // namespace sheath::harden
