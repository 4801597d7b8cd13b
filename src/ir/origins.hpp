// Where the addresses of a kernel come from.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

namespace sheath::ir {

using value_list = llvm::SmallVector<llvm::Value *, 2>;

/// The addresses that `address` is one of, or an offset from. Integers that were made from a pointer count as
/// addresses. Empty if it is not derived from any.
value_list sources_of(llvm::Value *address);

/// Whether a value is where addresses start: a parameter, a variable, or a constant that points to nothing.
bool is_origin(const llvm::Value *value);

class origin_finder {
public:
  /// The origins that an address may have. Empty if it may have another source, as one loaded from memory does.
  value_list origins_of(llvm::Value *address);

private:
  llvm::DenseMap<llvm::Value *, value_list> known_;
};

/// Takes a struct that an inlined function returned apart again, so that its fields are plain values.
void forward_fields(llvm::Function &function);

/// Replaces what a kernel reads back from its private variables by what it wrote there, where that is evident. A
/// closure stays in memory as a whole if one of its arrays is indexed, which would hide every pointer and size in it.
void expose_origins(llvm::Function &kernel);

} // namespace sheath::ir
