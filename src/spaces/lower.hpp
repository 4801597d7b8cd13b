// Gives each pointer the type of its space, so that a pointer with one space costs nothing.
#pragma once

#include <llvm/IR/Module.h>

namespace sheath::spaces {

/// A target's numbers for the spaces. Where constant memory has the number of global memory, it is global memory.
struct numbering {
  unsigned global, local, constant, own;
};

/// For a target without generic pointers. Every function with a body must be a kernel whose calls are inlined, and none
/// may have vectors of pointers. `own` must be the number that `alloca`s have.
///
/// A variant becomes a pointer of the global type whose top three bits are a tag: 1 for private, 2 for local, 3 for
/// constant, and anything else for global memory. Accesses and calls switch on it. In memory, in an aggregate and as an
/// integer, every pointer has that form, so null is zero and a pointer that the host wrote needs no change.
///
/// A kernel or a variable whose type changes is replaced by one of the same name. A declaration whose pointers change
/// is declared again, with their numbers after its name, as in `sincosf.p0.p1`, unless the target is flat: private
/// memory has the number of global memory.
void lower_to_tags(llvm::Module &module, const numbering &numbers);

/// For a target whose generic pointers, numbered 0, reach every space. Variants, and pointers in memory, stay generic.
void lower_to_generic(llvm::Module &module, const numbering &numbers,
                      llvm::function_ref<bool(const llvm::Function &)> is_kernel);

} // namespace sheath::spaces
