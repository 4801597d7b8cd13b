// What a kernel is given can be copied as bytes, and points only to memory that it can reach.
#include "rules/catalogue.hpp"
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

void check_pointer(const subject &program, const step &launch, const host::argument &passed, findings &out) {
  const host::permission may = program.permissions.through(launch, passed).may;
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
