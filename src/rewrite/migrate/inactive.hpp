// Code that the preprocessor skipped has no syntax tree, so only its tokens are translated. Where that is not enough,
// enabling it later nearly always fails to compile. This makes sure of the rest.
#pragma once

#include "rewrite/migrate/file_editor.hpp"

namespace sheath::rewrite::migrate {

class inactive_code {
public:
  /// Also makes all kernels ask for 32 lanes, if skipped code may need them.
  inactive_code(const tree &program, facts &known);

  /// Puts an `#error` into each skipped branch that would compile to something else than it meant.
  void block_unsafe_branches(file_editor &file) const;

private:
  /// Words that mean shared or managed memory: qualifiers, variables, and macros that hold any of these.
  llvm::StringSet<> unsafe_{"__shared__", "__managed__"};
};

} // namespace sheath::rewrite::migrate
