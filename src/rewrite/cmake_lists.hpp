// The CMakeLists.txt that builds a rewritten program.
#pragma once

#include "rewrite/tree.hpp"

namespace sheath::rewrite {

/// One executable for each source that defines `main`, or a library if none does, with each source's own macros and
/// include folders.
std::string cmake_lists(const tree &program);

} // namespace sheath::rewrite
