// The host as a target: its data layout, its instruction-set levels and its optimiser.
#pragma once

#include "codegen/cpu/cpu.hpp"

#include <llvm/Target/TargetMachine.h>

namespace sheath::codegen::cpu {

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> host_machine(const llvm::Triple &triple);

/// Gives a module of kernel IR the host's triple, layout and calling convention.
void retarget(llvm::Module &module, const llvm::TargetMachine &machine, const cpu_options &options);

/// Lets `function` use the instructions of `level`, and no others.
void set_level(llvm::Function &function, abi::cpu_level level);

/// The size of the level's vector registers.
inline unsigned register_bits(abi::cpu_level level) { return 128U << static_cast<unsigned>(level); }

} // namespace sheath::codegen::cpu
