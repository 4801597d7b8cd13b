// How a kernel asks where a pointer leads: `to_global`, `__isGlobal`, `address_space_cast` and their kin.
#pragma once

#include "ir/kernel.hpp"
#include "spaces/row.hpp"

#include <llvm/IR/IRBuilder.h>

namespace sheath::spaces {

/// ptr (ptr pointer, i32 spaces): the pointer if it leads to one of those spaces, or else null.
inline constexpr llvm::StringLiteral cast_name = "__sheath_space_cast";
/// i1 (ptr pointer, i32 spaces): whether it does. Null counts as global.
inline constexpr llvm::StringLiteral test_name = "__sheath_is_in_space";

llvm::Value *ask_test(llvm::IRBuilderBase &builder, llvm::Value *pointer, unsigned spaces);

/// The spaces that a call of either names.
unsigned spaces_asked_by(const llvm::CallBase &question);

bool is_test(const llvm::Value &value);
bool is_question(const llvm::Value &value);

/// Turns `to_global`, `to_local`, `to_private` and `get_fence` into those two.
void adopt_opencl_questions(llvm::Function &function);

/// Answers the questions of a kernel whose calls are inlined: with a constant where the pointer's row decides, or else
/// by following the choices that made the pointer. A test is left only for a variant that comes from memory or from an
/// integer. Returns whether there was any question.
bool answer_questions(llvm::Function &kernel);

/// `ir::normalise`, which specialises each function for its callers by inlining it, and then `answer_questions`.
llvm::Error specialise(ir::program &kernels);

} // namespace sheath::spaces
