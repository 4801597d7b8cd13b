// Which of a program's files one compilation reads.
#pragma once

#include "rewrite/tree.hpp"

namespace sheath::rewrite {

/// The source, and then every file that it may include, in any branch.
std::vector<std::string> files_read_by(const tree &program, const frontend::source &input);

} // namespace sheath::rewrite
