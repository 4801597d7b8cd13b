// The host as a target: its data layout, its instruction-set levels and its optimiser.
#pragma once

#include "codegen/cpu/cpu.hpp"

#include <sheath/abi/launch.hpp>

#include <llvm/Target/TargetMachine.h>

namespace sheath::codegen::cpu {

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> host_machine(const llvm::Triple &triple);

/// Gives a module of kernel IR the host's triple, layout and calling convention.
void retarget(llvm::Module &module, const llvm::TargetMachine &machine, const cpu_options &options);

/// Lets `function` use the instructions of `level`, and no others.
void set_level(llvm::Function &function, abi::cpu_level level);

/// Declares an internal function of `level` that throws nothing.
llvm::Function *make_helper(llvm::Module &module, llvm::FunctionType *type, const llvm::Twine &name,
                            abi::cpu_level level);

inline llvm::StringRef name_of(abi::cpu_level level) {
  constexpr llvm::StringRef names[] = {"baseline", "avx2", "avx512"};
  return names[static_cast<int>(level)];
}

/// The size of the level's vector registers.
inline unsigned register_bits(abi::cpu_level level) { return 128U << static_cast<unsigned>(level); }

} // namespace sheath::codegen::cpu
