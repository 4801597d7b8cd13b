// What CUDA's and OpenCL's tables have in common: each row replaces a call with instructions of the kernel IR.
#pragma once

#include "ir/builtins.hpp"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace sheath::frontend {

/// A builder that stands before a call.
struct call_site : llvm::IRBuilder<> {
  explicit call_site(llvm::CallInst &replaced);

  llvm::Value *argument(unsigned index) const { return call.getArgOperand(index); }
  llvm::SmallVector<llvm::Value *> arguments() const { return {call.arg_begin(), call.arg_end()}; }
  llvm::Type *type() const { return call.getType(); }
  const llvm::DataLayout &layout() const { return call.getDataLayout(); }

  llvm::Value *builtin(ir::builtin which, llvm::ArrayRef<llvm::Value *> operands = {});
  llvm::Value *barrier(unsigned fences);
  /// 1 if `value` is not zero, else 0, as an `i32`.
  llvm::Value *truth(llvm::Value *value);

  /// The call as a value of which only this much is known.
  llvm::Value *opaque(ir::opaque kind);
  llvm::Value *intrinsic(llvm::Intrinsic::ID id, llvm::ArrayRef<llvm::Value *> operands);
  /// Ends the launch.
  llvm::Value *trap();

  llvm::Value *high_product(llvm::Value *a, llvm::Value *b, bool is_signed);
  /// (a + b + `round`) / 2, without overflow.
  llvm::Value *average(llvm::Value *a, llvm::Value *b, bool is_signed, unsigned round);
  llvm::Value *distance(llvm::Value *a, llvm::Value *b, bool is_signed);
  /// The low 24 bits of `value`, extended to its type.
  llvm::Value *low24(llvm::Value *value, bool is_signed);
  /// Rounds as a suffix of CUDA's or OpenCL's says (`rd`, `rte`...). Rounding towards zero is left to the conversion.
  llvm::Value *rounded(llvm::Value *number, llvm::StringRef rounding);
  /// Rounds and saturates. NaN gives zero.
  llvm::Value *to_integer(llvm::Value *number, llvm::StringRef rounding, bool is_signed);

  llvm::Value *fence(llvm::AtomicOrdering order, abi::scope scope);
  llvm::Value *atomic(llvm::AtomicRMWInst::BinOp operation, llvm::Value *address, llvm::Value *operand,
                      abi::scope scope, llvm::AtomicOrdering order = llvm::AtomicOrdering::Monotonic);
  /// Returns the old value.
  llvm::Value *compare_exchange(llvm::Value *address, llvm::Value *expected, llvm::Value *desired, abi::scope scope,
                                llvm::AtomicOrdering order = llvm::AtomicOrdering::Monotonic);

  llvm::CallInst &call;
  std::string name; ///< of the callee, without namespace, template arguments and parameters
};

/// Returns what stands for the call (anything, if it has no result), or null if the call is not modelled.
using lowering = llvm::Value *(*)(call_site &);

struct lowering_row {
  llvm::StringRef name;
  lowering lower;
};

/// Applies the row called `name`, if there is one.
llvm::Value *lower_by(llvm::ArrayRef<lowering_row> table, llvm::StringRef name, call_site &site);

/// Offers `lower` each call in `function` of a declaration or of inline assembly.
void lower_calls(llvm::Function &function, llvm::function_ref<llvm::Value *(call_site &)> lower);

/// A call of which nothing is known, shown to the user as `name`.
llvm::Value *unknown_call(call_site &site, llvm::StringRef name);

/// The function of C's <math.h> called `name` (for `double`), on the call's own types.
llvm::Value *lower_maths(call_site &site, llvm::StringRef name);

/// `printf`, which touches no memory that matters unless it prints a string from one of `pointers`.
llvm::Value *lower_printf(call_site &site, llvm::ArrayRef<llvm::Value *> pointers);

} // namespace sheath::frontend
