// What a kernel is given can be copied as bytes, and points only to memory that it can reach.
#include "rules/catalogue.hpp"
#include "rules/model/symbols.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {
namespace {

/// SYCL's own classes, such as accessors, are the runtime's concern.
clang::QualType uncopyable_part(clang::QualType type, const clang::ASTContext &context) {
  const clang::CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || host::library_of(*record) == "sycl" ||
      (type.isTriviallyCopyableType(context) && !record->isDynamicClass()))
    return {};
  if (!record->isLambda() && (host::is_system(*record) || record->isDynamicClass() ||
                              record->hasUserDeclaredDestructor() || record->hasUserDeclaredCopyConstructor() ||
                              record->hasUserDeclaredCopyAssignment() || record->hasUserDeclaredMoveOperation()))
    return type;
  for (const clang::CXXBaseSpecifier &each : record->bases())
    if (const clang::QualType part = uncopyable_part(each.getType(), context); !part.isNull())
      return part;
  for (const clang::FieldDecl *each : record->fields())
    if (const clang::QualType part = uncopyable_part(each->getType(), context); !part.isNull())
      return part;
  return {};
}

/// What a kernel's parameter or capture points to, if that is all of the argument; otherwise null.
clang::QualType pointee_of(const host::kernel_launch &launch, const host::argument &passed) {
  if (launch.closure == nullptr)
    return launch.kernel != nullptr && passed.parameter < launch.kernel->getNumParams()
               ? launch.kernel->getParamDecl(passed.parameter)->getType()->getPointeeType()
               : clang::QualType();
  for (const clang::FieldDecl *each : launch.closure->fields())
    if (passed.parameter == 0 && each->getASTContext().getFieldOffset(each) == 8 * std::uint64_t{passed.offset})
      return each->getType()->getPointeeType();
  return {};
}

void check_alignment(const subject &program, const step &launch, const host::argument &passed, findings &out) {
  const host::target *place = passed.address.only();
  const clang::QualType element = place != nullptr ? pointee_of(*launch.launch, passed) : clang::QualType();
  if (element.isNull() || element->isIncompleteType() || place->base->kind != host::storage::allocation ||
      launch.launch->kernel == nullptr)
    return;
  const std::int64_t needed = launch.launch->kernel->getASTContext().getTypeAlignInChars(element).getQuantity();
  if (const std::int64_t offset = host::constant_of(place->offset).value_or(0); offset % needed != 0)
    out.violated(program.place_of(launch), "this kernel is given a pointer " + llvm::Twine(offset) + " bytes into " +
                                               quoted_name(*place) + ", but its elements are aligned to " +
                                               llvm::Twine(needed));
}

void check_pointer(const subject &program, const step &launch, const host::argument &passed, findings &out) {
  const host::permission may = program.permissions.through(launch, passed).may;
  if (may.reads || may.writes)
    check_alignment(program, launch, passed, out);
  if (const auto *call = llvm::dyn_cast_if_present<clang::CUDAKernelCallExpr>(launch.node))
    check_symbol_address(program, launch, passed.address, call->getArg(passed.parameter), out);
  for (const host::target &place : passed.address.targets) {
    const auto pins_it = [&](const step *each) {
      return each->kind == action::pin && host::may_touch(each->to, *place.base);
    };
    if ((may.reads || may.writes) && place.base->where == host::space::host &&
        place.base->kind <= host::storage::vector && llvm::none_of(program.steps, pins_it))
      out.add(passed.address.only() != nullptr, program.place_of(launch),
              "this kernel is given a pointer to " + quoted_name(place) +
                  ", which is ordinary memory of the host; copy it to the device");
  }
}

} // namespace

void check_kernel_argument(const subject &program, findings &out) {
  for (const report::finding &each : program.unusable_captures)
    out.violated(each.where, each.message);
  for (const site<clang::CallExpr> &call : program.code.all<clang::CallExpr>()) {
    std::vector<clang::QualType> types;
    if (const clang::CXXRecordDecl *closure = launched_by(*call.node))
      types.push_back(call.in->context().getCanonicalTagType(closure));
    else if (llvm::isa<clang::CUDAKernelCallExpr>(call.node))
      llvm::transform(call->arguments(), std::back_inserter(types),
                      [](const clang::Expr *each) { return each->getType(); });
    for (const clang::QualType type : types)
      if (const clang::QualType part = uncopyable_part(type, call.in->context()); !part.isNull())
        out.violated(call.where, "this kernel is given a '" +
                                     part.getUnqualifiedType().getAsString(call.in->context().getPrintingPolicy()) +
                                     "', which is not trivially copyable; pass its plain members");
  }
  for (const step *each : program.steps)
    for (const host::argument &passed :
         each->launch != nullptr ? llvm::ArrayRef(each->launch->arguments) : llvm::ArrayRef<host::argument>())
      check_pointer(program, *each, passed, out);
}

} // namespace sheath::rules
