#include "spaces/row.hpp"

#include "ir/kernel.hpp"

#include <llvm/IR/Instructions.h>

namespace sheath::spaces {

unsigned spaces_of_type(const llvm::Type &pointer, const llvm::Module &module) {
  constexpr unsigned spirv_constant = 2;
  const unsigned number = pointer.getPointerAddressSpace();
  if (number == (module.getTargetTriple().isSPIROrSPIRV() ? spirv_constant : ir::space::constant))
    return constant;
  return number == ir::space::global ? global : number == ir::space::local ? local : all_spaces;
}

space space_of(const llvm::Value &origin) {
  const auto *parameter = llvm::dyn_cast<llvm::Argument>(&origin);
  if (llvm::isa<llvm::AllocaInst>(origin) || (parameter != nullptr && parameter->hasByValAttr()))
    return own;
  const llvm::Module &module =
      parameter != nullptr ? *parameter->getParent()->getParent() : *llvm::cast<llvm::GlobalValue>(origin).getParent();
  const unsigned written = spaces_of_type(*origin.getType(), module);
  return written == all_spaces ? global : static_cast<space>(written);
}

} // namespace sheath::spaces
