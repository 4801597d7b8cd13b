// A second, quicker copy of an inner loop, for when a test before it shows that its traps cannot fire and that the
// variable it adds to is not among what it reads. The loop as it was runs otherwise.
#pragma once

#include "codegen/cpu/vector/shape.hpp"
#include "ir/passes.hpp"

namespace sheath::codegen::cpu {

/// `known` is null unless the function is about to be vectorised. Returns whether the function has changed, which
/// makes `known` stale. Loops must be in LLVM's simplified and closed forms, and are so afterwards.
bool version_loops(llvm::Function &item, const shapes *known, ir::pass_runner &passes);

/// The operand of `instruction` if it is a vote, and null otherwise. A vote is true only if its operand is true in
/// all active lanes, and may be false at any time.
llvm::Value *voted_condition(const llvm::Instruction &instruction);

} // namespace sheath::codegen::cpu
