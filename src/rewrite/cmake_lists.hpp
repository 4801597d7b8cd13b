// The CMakeLists.txt that builds a rewritten program.
#pragma once

#include "rewrite/tree.hpp"

namespace sheath::rewrite {

struct compile_word {
  std::string text{};
  bool is_in_output = false; ///< it is a path from the output folder
};

/// The options that a source needs once it is written out.
std::vector<compile_word> compile_words(const tree &program, const frontend::source &input);

bool defines_main(const std::string &text);

/// One executable for each target or source with a `main`, or a library if none does, with each source's own macros and
/// include folders.
std::string cmake_lists(const tree &program);

} // namespace sheath::rewrite
