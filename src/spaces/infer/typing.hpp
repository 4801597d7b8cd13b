// Type inference. docs/spaces.md gives its rules.
#pragma once

#include "spaces/infer/memory.hpp"

#include <llvm/IR/InstrTypes.h>

namespace sheath::spaces {

/// The types of one function's values, in terms of its row variables.
///
/// With `result`, and the objects of `held` that are its caller's, this is the function's principal type: what it
/// returns, reads and writes for any spaces that it may be given.
struct typing {
  const llvm::Function &function;
  bool is_kernel;
  memory held{function.getDataLayout(), is_kernel};
  llvm::DenseMap<const llvm::Value *, type> values{};
  type result{};
  /// For each call of a function with a type: what each of the callee's objects stands for here.
  llvm::MapVector<const llvm::CallBase *, std::vector<type>> calls{};

  /// The first also notes where the targets enter.
  type of(const llvm::Use &operand);
  type of(const llvm::Value &value);

  /// A pointer's row, if nothing is known of the function's callers. In a kernel that is all there is to know.
  row row_of(const llvm::Value &pointer);
};

/// The row of a target that is no row variable, or whose variable stands for `bound`.
row narrowed(const row &bound, const target &each, bool is_certain);

/// Infers the types of functions, each once, as it is asked for them.
class inference {
public:
  /// A kernel's pointers come from the host.
  typing &of_kernel(const llvm::Function &kernel);
  typing &of_function(const llvm::Function &function);

  /// Null while a function is being typed, so for a recursive call.
  const typing *find(const llvm::Function *callee) const;

private:
  void infer_callees(const llvm::Function &root);

  llvm::DenseMap<const llvm::Function *, std::unique_ptr<typing>> kernels_, functions_;
};

} // namespace sheath::spaces
