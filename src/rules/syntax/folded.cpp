// Undefined operations on constants, which Clang folds before they can reach the kernel IR.
#include "rules/catalogue.hpp"

namespace sheath::rules {
namespace {

std::optional<llvm::APSInt> value_of(const clang::Expr &operand, const clang::ASTContext &context) {
  clang::Expr::EvalResult result;
  return operand.EvaluateAsInt(result, context) ? std::optional(result.Val.getInt()) : std::nullopt;
}

bool overflows(clang::BinaryOperatorKind kind, const llvm::APSInt &a, const llvm::APSInt &b) {
  using operation = llvm::APInt (llvm::APInt::*)(const llvm::APInt &, bool &) const;
  const operation checked = kind == clang::BO_Add   ? &llvm::APInt::sadd_ov
                            : kind == clang::BO_Sub ? &llvm::APInt::ssub_ov
                            : kind == clang::BO_Mul ? &llvm::APInt::smul_ov
                                                    : nullptr;
  bool has_overflowed = false;
  if (checked != nullptr && a.isSigned() && a.getBitWidth() == b.getBitWidth())
    std::ignore = (a.*checked)(b, has_overflowed);
  return has_overflowed;
}

/// An arm that a constant rules out is not compiled.
bool is_dead(const code &program, const site<clang::BinaryOperator> &operation) {
  const clang::Stmt *inner = operation.node;
  for (const clang::Stmt *outer = program.parent_of(*inner); outer != nullptr;
       outer = program.parent_of(*(inner = outer))) {
    const auto *choice = llvm::dyn_cast<clang::ConditionalOperator>(outer);
    const auto *branch = llvm::dyn_cast<clang::IfStmt>(outer);
    const clang::Expr *test = choice != nullptr ? choice->getCond() : branch != nullptr ? branch->getCond() : nullptr;
    const bool is_first = inner == (choice != nullptr   ? choice->getTrueExpr()
                                    : branch != nullptr ? branch->getThen()
                                                        : nullptr);
    if (bool holds = false; test != nullptr && test != inner &&
                            test->EvaluateAsBooleanCondition(holds, operation.in->context()) && holds != is_first)
      return true;
  }
  return false;
}

} // namespace

void add_folded_arithmetic(const subject &program, llvm::StringRef rule, findings &out) {
  for (const site<clang::BinaryOperator> &each : program.code.all<clang::BinaryOperator>()) {
    const clang::ASTContext &context = each.in->context();
    if (!each.in->is_on_device || !each->getType()->isIntegerType() || each->getOpcode() < clang::BO_Mul ||
        each->getOpcode() > clang::BO_Shr)
      continue;
    const auto right = value_of(*each->getRHS(), context);
    const auto left = right ? value_of(*each->getLHS(), context) : std::nullopt;
    if (!left || is_dead(program.code, each))
      continue;
    const report::location where = place_of(each->getOperatorLoc(), context);
    if (rule == "verify.overflow" && overflows(each->getOpcode(), *left, *right))
      out.violated(where, "this arithmetic on constants overflows a signed integer");
    if (rule == "verify.division" && each->isMultiplicativeOp() && each->getOpcode() != clang::BO_Mul &&
        right->isZero())
      out.violated(where, "this divides by zero");
    if (rule == "verify.shift" && each->isShiftOp() && right->uge(left->getBitWidth()) && !context.getLangOpts().OpenCL)
      out.violated(where, "this shifts by a negative amount, or by the width of the type or more");
  }
}

} // namespace sheath::rules
