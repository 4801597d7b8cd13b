// When running work-items in lock step gives the same result as running each by itself.
#pragma once

#include "codegen/cpu/vector/shape.hpp"

namespace sheath::codegen::cpu {

/// What holds for any width: control flow that can be scheduled, no spin loop, and a size within reason.
bool is_candidate(llvm::Function &item);

/// Whether every value that varies has a vector type, and no lanes are held back that a wait may need.
bool can_run_in_lock_step(llvm::Function &item, const schedule &order, const shapes &known);

} // namespace sheath::codegen::cpu
