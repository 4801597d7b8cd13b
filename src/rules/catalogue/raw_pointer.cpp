// Every allocation is held as a typed pointer with its true extent.
#include "rules/catalogue.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {
namespace {

const clang::Expr &count_of(const clang::CallExpr &allocation) {
  return *allocation.getArg(name_in("sycl", allocation.getDirectCallee()).starts_with("aligned") ? 1 : 0);
}

/// The `count` of `{allocation, count}`, where that makes a struct of a pointer and an integer.
const clang::Expr *extent_beside(const code &program, const clang::Expr &allocation) {
  const clang::Stmt *outer = program.parent_of(allocation);
  while (llvm::isa_and_present<clang::ParenExpr, clang::ImplicitCastExpr>(outer))
    outer = program.parent_of(*outer);
  const auto *pair = llvm::dyn_cast_if_present<clang::InitListExpr>(outer);
  return pair != nullptr && pair->getNumInits() == 2 && pair->getType()->isRecordType() &&
                 pair->getInit(1)->getType()->isIntegerType()
             ? pair->getInit(1)
             : nullptr;
}

bool is_same_count(const clang::Expr &one, const clang::Expr &other, const clang::ASTContext &context) {
  const auto first = one.getIntegerConstantExpr(context), second = other.getIntegerConstantExpr(context);
  if (first && second)
    return llvm::APSInt::isSameValue(*first, *second);
  llvm::FoldingSetNodeID a, b;
  one.IgnoreParenCasts()->Profile(a, context, true);
  other.IgnoreParenCasts()->Profile(b, context, true);
  return a == b && !one.HasSideEffects(context);
}

/// To empty a buffer keeps its extent safe.
bool is_changed(const code &program, const site<clang::MemberExpr> &member) {
  const clang::Stmt *user = program.parent_of(*member.node);
  if (const auto *step = llvm::dyn_cast_if_present<clang::UnaryOperator>(user))
    return step->isIncrementDecrementOp();
  const auto *assignment = llvm::dyn_cast_if_present<clang::BinaryOperator>(user);
  bool is_set = true;
  return assignment != nullptr && assignment->isAssignmentOp() && assignment->getLHS() == member.node &&
         (!assignment->getRHS()->EvaluateAsBooleanCondition(is_set, member.in->context()) || is_set);
}

} // namespace

void check_raw_pointer(const subject &program, findings &out) {
  for (const site<clang::CallExpr> &call : program.code.all<clang::CallExpr>()) {
    const allocator kind = allocator_of(call->getDirectCallee());
    if (!subject::is_sycl(*call.in) || (kind != allocator::pointer && kind != allocator::through_pointer))
      continue;
    const clang::Expr *extent = kind == allocator::pointer ? extent_beside(program.code, *call.node) : nullptr;
    if (extent == nullptr || call->getType()->isVoidPointerType())
      out.violated(call.where,
                   "this allocation is held by a raw pointer, which has no extent; use a sheath::USMBuffer");
    else if (!is_same_count(count_of(*call.node), *extent, call.in->context()))
      out.violated(call.where, "the extent beside this pointer is not the number of elements that are allocated");
  }
  for (const site<clang::MemberExpr> &member : program.code.all<clang::MemberExpr>()) {
    if (class_in("sheath", member->getBase()->getType()) != "USMBuffer")
      continue;
    if (allocator_of(callee_of(*member->getBase()->IgnoreUnlessSpelledInSource())) != allocator::none)
      out.violated(member.where, "this keeps only the pointer of a USMBuffer; keep the whole");
    else if (is_changed(program.code, member))
      out.violated(member.where,
                   "this changes one half of a USMBuffer, whose extent may then be false; assign it whole");
  }
}

} // namespace sheath::rules
