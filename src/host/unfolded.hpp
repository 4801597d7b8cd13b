// A model in which loops that take several buffers in turn are written out, until each command has one buffer.
#pragma once

#include "host/program.hpp"

namespace sheath::host {

/// As `build_model`, but a statement may have several steps in one call, and a short loop may have no `loop` step. That
/// is right for questions about the program, and not for edits.
program build_unfolded_model(llvm::ArrayRef<clang::ASTUnit *> units);

} // namespace sheath::host
