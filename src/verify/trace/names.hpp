// What the source calls the things in the IR, and where it has them.
#pragma once

#include "ir/kernel.hpp"

namespace sheath::verify {

/// `.x`, `.y` or `.z`.
std::string axis_suffix(unsigned axis);

/// The name of a variable, as nearly as the IR keeps it.
std::string source_name(const llvm::Value &variable);

/// Where the source has an instruction; failing that, the kernel.
report::location place_of(const llvm::Instruction *instruction, const ir::kernel &kernel);

} // namespace sheath::verify
