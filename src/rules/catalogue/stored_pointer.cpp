// No pointer is kept in device memory, where no extent goes with it.
#include "rules/catalogue.hpp"
#include "rules/syntax/library.hpp"
#include "spaces/infer/typing.hpp"

namespace sheath::rules {
namespace {

bool holds_pointer(clang::QualType type) {
  const clang::Type *element = type.isNull() ? nullptr : type->getBaseElementTypeUnsafe();
  const clang::CXXRecordDecl *record = element == nullptr ? nullptr : element->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition())
    return element != nullptr && (element->isPointerType() || element->isReferenceType());
  return llvm::any_of(record->fields(), [](const clang::FieldDecl *each) { return holds_pointer(each->getType()); }) ||
         llvm::any_of(record->bases(),
                      [](const clang::CXXBaseSpecifier &each) { return holds_pointer(each.getType()); });
}

/// What a call allocates, or null.
clang::QualType element_type_of(const clang::CallExpr &call) {
  const allocator kind = allocator_of(call.getDirectCallee());
  if (kind == allocator::none)
    return {};
  const bool is_result = kind == allocator::pointer || kind == allocator::buffer;
  clang::QualType type = is_result ? call.getType() : call.getArg(0)->IgnoreParenCasts()->getType();
  if (const auto *buffer = llvm::dyn_cast_if_present<clang::ClassTemplateSpecializationDecl>(type->getAsTagDecl()))
    return buffer->getTemplateArgs()[0].getAsType();
  type = is_result ? type : type->getPointeeType();
  return type.isNull() || global_name(call.getDirectCallee()).contains("Array") ? clang::QualType()
                                                                                : type->getPointeeType();
}

bool is_address(const llvm::Value &value) {
  return (value.getType()->isPointerTy() && !llvm::isa<llvm::ConstantPointerNull>(value)) ||
         llvm::isa<llvm::PtrToIntInst>(value);
}

} // namespace

void check_stored_pointer(const subject &program, findings &out) {
  constexpr const char *remedy = "; store an index, and pass the buffer to the kernel";
  for (const site<clang::CallExpr> &call : program.code.all<clang::CallExpr>())
    if (holds_pointer(element_type_of(*call.node)))
      out.violated(call.where, llvm::Twine("the elements of this allocation hold pointers") + remedy);
  spaces::inference known;
  program.for_each_instruction(out, [&](const llvm::Instruction &instruction, const report::location &where) {
    const llvm::Value *address = llvm::getLoadStorePointerOperand(&instruction);
    if (address == nullptr || known.of_kernel(*instruction.getFunction()).row_of(*address).spaces == spaces::own)
      return;
    const auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    if (store != nullptr && is_address(*store->getValueOperand()))
      out.violated(where, llvm::Twine("a kernel stores a pointer in memory here") + remedy);
    else if (store == nullptr &&
             (is_address(instruction) || llvm::any_of(instruction.users(), llvm::IsaPred<llvm::IntToPtrInst>)))
      out.violated(where, llvm::Twine("a kernel loads a pointer from memory here") + remedy);
  });
}

} // namespace sheath::rules
