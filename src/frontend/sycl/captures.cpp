#include "frontend/sycl/captures.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::frontend {
namespace {

const llvm::DIDerivedType *with_tag(const llvm::DINode *node, llvm::dwarf::Tag tag) {
  const auto *type = llvm::dyn_cast_if_present<llvm::DIDerivedType>(node);
  return type != nullptr && type->getTag() == tag ? type : nullptr;
}

std::uint64_t bytes_of(const llvm::DIType *type) {
  while (type->getSizeInBits() == 0 && llvm::isa<llvm::DIDerivedType>(type) &&
         llvm::cast<llvm::DIDerivedType>(type)->getBaseType() != nullptr)
    type = llvm::cast<llvm::DIDerivedType>(type)->getBaseType();
  return type->getSizeInBits() / 8;
}

llvm::StringSet<> names_in(llvm::Function &function) {
  llvm::StringSet<> names{""};
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    for (const llvm::DbgVariableRecord &record : llvm::filterDbgVars(instruction.getDbgRecordRange()))
      names.insert(record.getVariable()->getName());
  return names;
}

/// A constant is copied, which the other variables' treatment then keeps in view. Anything else is shown in its place.
void show_members(llvm::Function &function, const llvm::DICompositeType &closure) {
  llvm::DISubprogram *scope = function.getSubprogram();
  llvm::DIBuilder debug(*function.getParent(), false, scope->getUnit());
  llvm::IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  builder.SetCurrentDebugLocation({});
  llvm::Value *self = function.getArg(function.hasParamAttribute(0, llvm::Attribute::StructRet) ? 1 : 0);
  const llvm::StringSet<> taken = names_in(function);
  for (const llvm::DINode *node : closure.getElements()) {
    const llvm::DIDerivedType *member = with_tag(node, llvm::dwarf::DW_TAG_member);
    if (member == nullptr || member->isBitField() || member->isStaticMember() || taken.contains(member->getName()))
      continue;
    llvm::DIType *type = member->getBaseType();
    llvm::Value *place = builder.CreateInBoundsPtrAdd(self, builder.getInt64(member->getOffsetInBits() / 8));
    const llvm::DIDerivedType *reference = with_tag(type, llvm::dwarf::DW_TAG_reference_type);
    if (reference != nullptr) {
      type = reference->getBaseType();
      place = builder.CreateLoad(builder.getPtrTy(), place);
    }
    if (reference == nullptr || with_tag(type, llvm::dwarf::DW_TAG_const_type) != nullptr) {
      auto *copy = new llvm::AllocaInst(llvm::ArrayType::get(builder.getInt8Ty(), bytes_of(type)), 0, nullptr,
                                        llvm::Align(8), member->getName(), function.getEntryBlock().begin());
      builder.CreateMemCpy(copy, copy->getAlign(), std::exchange(place, copy), llvm::Align(1), bytes_of(type));
    }
    debug.insertDeclare(
        place, debug.createAutoVariable(scope, member->getName(), scope->getFile(), scope->getLine(), type),
        debug.createExpression(), llvm::DILocation::get(function.getContext(), scope->getLine(), 0, scope),
        builder.GetInsertPoint());
  }
}

} // namespace

void show_captures(const device_unit &unit) {
  for (llvm::Function &function : unit.module) {
    const auto *method = function.isDeclaration() || function.getSubprogram() == nullptr
                             ? nullptr
                             : llvm::dyn_cast_if_present<clang::CXXMethodDecl>(unit.declaration_of(function));
    if (method == nullptr || method->getOverloadedOperator() != clang::OO_Call || !method->isConst() ||
        unit.syntax.getSourceManager().isInSystemHeader(method->getLocation()))
      continue;
    if (const auto *closure = llvm::dyn_cast_if_present<llvm::DICompositeType>(function.getSubprogram()->getScope()))
      show_members(function, *closure);
  }
}

} // namespace sheath::frontend
