// The places where a work-item must let others of its group run.
#pragma once

#include <sheath/abi/cpu_support.hpp>

#include <llvm/IR/Instructions.h>

#include <optional>
#include <vector>

namespace sheath::codegen::cpu {

/// What `instruction` waits for, if it is a barrier, a collective or a mark of `mark_spin_loops`.
std::optional<abi::wait_kind> wait_of(const llvm::Instruction &instruction);

std::vector<llvm::CallInst *> waits_of(llvm::Function &function);

/// Whether the instruction's result can show what another work-item is writing.
bool observes_others(const llvm::Instruction &instruction);

/// Adds a wait for the next turn to each loop that may be waiting for another work-item to write something.
void mark_spin_loops(llvm::Function &function);

} // namespace sheath::codegen::cpu
