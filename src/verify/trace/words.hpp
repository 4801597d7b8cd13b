// LLVM's operations on integers, exactly. `path` explains how a term stands for a word.
#pragma once

#include "verify/trace/path.hpp"

#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Intrinsics.h>

namespace sheath::verify {

/// Flags such as `nsw` are ignored: everything wraps. What LLVM leaves undefined may be any value.
term binary_operation(path &at, unsigned opcode, term a, term b, unsigned bits);

term comparison(path &at, llvm::CmpInst::Predicate relation, term a, term b, unsigned bits);

/// Null if the intrinsic is not modelled.
term integer_intrinsic(path &at, llvm::Intrinsic::ID which, llvm::ArrayRef<term> arguments, unsigned bits);

/// The condition that a word is not zero.
term is_set(path &at, term word, unsigned bits);

} // namespace sheath::verify
