// Expressions, but for operators and calls.
#include "host/interpret/interpreter.hpp"

#include <llvm/Support/SaveAndRestore.h>

namespace sheath::host {

using llvm::cast;
using llvm::dyn_cast;

const term *interpreter::constant_value(const clang::Expr &expression) {
  const auto type = type_for(expression.getType());
  clang::Expr::EvalResult result;
  if (!type || expression.isValueDependent() || !expression.EvaluateAsRValue(result, context()) ||
      result.HasSideEffects)
    return nullptr;
  if (result.Val.isInt())
    return terms_.constant(result.Val.getInt().extOrTrunc(64).getRawData()[0], *type);
  return result.Val.isFloat() && type->bits <= 64 ? terms_.real(result.Val.getFloat().convertToDouble(), *type)
                                                  : nullptr;
}

pointer interpreter::address_of(const clang::Expr *expression) {
  return evaluate(expression).address.value_or(pointer{.maybe_null = true, .unknown = true});
}

pointer interpreter::field_of(const pointer &record, const clang::FieldDecl &field) {
  return moved(record, static_cast<std::int64_t>(field.getASTContext().getFieldOffset(&field) / 8));
}

value interpreter::evaluate_name(const clang::DeclRefExpr &use) {
  const clang::ValueDecl *named = use.getDecl();
  if (const auto local = here().variables.find(named); local != here().variables.end())
    return {.address = local->second};
  if (const auto *function = dyn_cast<clang::FunctionDecl>(named)) {
    const clang::FunctionDecl *definition = defined_.of(*function);
    function = definition != nullptr ? definition : function->getCanonicalDecl();
    object &code = object_for(function, storage::function, plain_name(function));
    code.function = function;
    return {.address = start_of(code)};
  }
  if (const auto *binding = dyn_cast<clang::BindingDecl>(named))
    return evaluate(binding->getBinding());
  const auto *variable = dyn_cast<clang::VarDecl>(named);
  if (variable == nullptr)
    return evaluate_other(use);
  if (variable->hasGlobalStorage())
    return {.address = variable->getType()->isReferenceType() ? pointer_at(global(*variable)) : global(*variable)};
  // A `goto` or a `case` has jumped past its declaration.
  return {.address = here().variables[variable] =
              create_local(variable, variable->getType(), &use, plain_name(variable))};
}

value interpreter::evaluate_member(const clang::MemberExpr &access) {
  const pointer record = address_of(access.getBase());
  if (const auto *variable = dyn_cast<clang::VarDecl>(access.getMemberDecl()))
    return {.address = variable->getType()->isReferenceType() ? pointer_at(global(*variable)) : global(*variable)};
  const auto *field = dyn_cast<clang::FieldDecl>(access.getMemberDecl());
  if (field == nullptr)
    return access.isPRValue() && constant_value(access) ? value{constant_value(access)}
                                                        : value{.address = pointer{.unknown = true}};
  const pointer address = field_of(record, *field);
  if (field->isBitField())
    return {.address = anywhere_in(address)};
  return field->getType()->isReferenceType() ? load(address, context().VoidPtrTy, &access) : value{.address = address};
}

value interpreter::evaluate_cast(const clang::CastExpr &cast) {
  const clang::Expr *operand = cast.getSubExpr();
  if (cast.getCastKind() == clang::CK_LValueToRValue) {
    const auto *use = dyn_cast<clang::DeclRefExpr>(operand->IgnoreParens());
    if (const term *known = use != nullptr && use->getType().isConstQualified() ? constant_value(cast) : nullptr)
      return {known};
    if (const auto *choice = dyn_cast<clang::ConditionalOperator>(operand->IgnoreParens()))
      return evaluate_choice(*choice, true);
    return load(address_of(operand), operand->getType(), operand);
  }
  const value given = evaluate(operand);
  pointer address = given.address.value_or(pointer{.maybe_null = true, .unknown = true});
  switch (cast.getCastKind()) {
  case clang::CK_ToVoid:
    return {};
  case clang::CK_NullToPointer:
    return {.address = pointer{.maybe_null = true}};
  case clang::CK_ArrayToPointerDecay:
    // What points into a member array stays in it. One of a single element may be the start of a longer tail.
    if (const auto *array = context().getAsConstantArrayType(operand->getType());
        array != nullptr && array->getZExtSize() > 1 && llvm::isa<clang::MemberExpr>(operand->IgnoreParens()))
      for (target &each : address.targets)
        if (constant_of(each.offset))
          each.window = bounds_of(each, size_of(operand->getType()));
    return {.address = address};
  case clang::CK_DerivedToBase:
  case clang::CK_UncheckedDerivedToBase:
  case clang::CK_BaseToDerived: {
    const bool upwards = cast.getCastKind() != clang::CK_BaseToDerived;
    const clang::QualType derived = (upwards ? operand : &cast)->getType();
    const auto *record = derived->isPointerType() ? derived->getPointeeCXXRecordDecl() : derived->getAsCXXRecordDecl();
    for (const clang::CXXBaseSpecifier *base : cast.path()) {
      address = base_of(address, record, base->getType(), upwards ? 1 : -1);
      record = base->getType()->getAsCXXRecordDecl();
    }
    return {.address = address};
  }
  case clang::CK_Dynamic:
    address.maybe_null = true;
    return {.address = anywhere_in(address)};
  case clang::CK_IntegralToPointer:
    return {.address = pointer{.maybe_null = true, .unknown = constant_of(given.number) != 0}};
  case clang::CK_PointerToBoolean:
    return {truth_of(given, &cast)};
  case clang::CK_LValueToRValueBitCast:
    emit(action::read, &cast).from = span(address, size_of(operand->getType()));
    [[fallthrough]];
  case clang::CK_PointerToIntegral:
    expose(address, &cast);
    return unknown_value(cast.getType(), &cast);
  default:
    return cast.isGLValue() ? given : converted(given, cast.getType(), &cast);
  }
}

/// `is_read` asks for the value of a choice between two places.
value interpreter::evaluate_choice(const clang::AbstractConditionalOperator &choice, bool is_read) {
  if (const auto *abbreviated = dyn_cast<clang::BinaryConditionalOperator>(&choice)) {
    const value common = evaluate(abbreviated->getCommon());
    here().shared[abbreviated->getOpaqueValue()] = common;
  }
  const term *condition = truth_of(evaluate(choice.getCond()), choice.getCond());
  std::optional<value> first, second;
  const auto arm = [&](const clang::Expr *chosen, std::optional<value> &result) {
    full_expression([&] {
      result = is_read && chosen->isGLValue() ? load(address_of(chosen), chosen->getType(), chosen) : evaluate(chosen);
    });
    if (!now_.live)
      result.reset();
  };
  fork(&choice, condition, [&] { arm(choice.getTrueExpr(), first); }, [&] { arm(choice.getFalseExpr(), second); });
  if (!first || !second)
    return first.value_or(second.value_or(value{}));
  if (first->number != nullptr && second->number != nullptr)
    return {terms_.select(condition, first->number, terms_.convert(second->number, first->number->type))};
  if (!first->address || !second->address)
    return unknown_value(choice.getType(), &choice);
  return {.address = join(*first->address, *second->address)};
}

value interpreter::evaluate_other(const clang::Expr &expression) {
  if (const term *known = expression.isPRValue() ? constant_value(expression) : nullptr)
    return {known};
  if (const auto *asked = llvm::dyn_cast<clang::CXXTypeidExpr>(&expression); asked && asked->isPotentiallyEvaluated())
    evaluate(asked->getExprOperand());
  if (llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXTypeidExpr, clang::SourceLocExpr>(expression))
    return expression.isGLValue() ? value{.address = pointer{}} : unknown_value(expression.getType(), &expression);
  for (const clang::Stmt *child : expression.children())
    if (const auto *operand = llvm::dyn_cast_or_null<clang::Expr>(child))
      expose(evaluate(operand).address.value_or(pointer{}), &expression);
  run_unknown_code(&expression, nullptr);
  return expression.isGLValue() ? value{.address = pointer{.unknown = true}}
                                : unknown_value(expression.getType(), &expression);
}

value interpreter::evaluate_node(const clang::Expr &expression) {
  using clang::Stmt;
  switch (expression.getStmtClass()) {
  case Stmt::DeclRefExprClass:
    return evaluate_name(cast<clang::DeclRefExpr>(expression));
  case Stmt::MemberExprClass:
    return evaluate_member(cast<clang::MemberExpr>(expression));
  case Stmt::UnaryOperatorClass:
    return evaluate_unary(cast<clang::UnaryOperator>(expression));
  case Stmt::ArraySubscriptExprClass: {
    const auto &subscript = cast<clang::ArraySubscriptExpr>(expression);
    const pointer array = address_of(subscript.getBase());
    return {.address = element(array, evaluate(subscript.getIdx()).number, subscript.getType())};
  }
  case Stmt::CXXThisExprClass:
    return {.address = here().self};
  case Stmt::CXXNullPtrLiteralExprClass:
    return {.address = pointer{.maybe_null = true}};
  case Stmt::StringLiteralClass:
  case Stmt::PredefinedExprClass:
    return {.address = some_text()};
  case Stmt::MaterializeTemporaryExprClass:
  case Stmt::CompoundLiteralExprClass: {
    const auto *made = dyn_cast<clang::MaterializeTemporaryExpr>(&expression);
    const pointer address = materialise(
        expression, made ? made->getSubExpr() : cast<clang::CompoundLiteralExpr>(expression).getInitializer());
    cleanups_.back().is_temporary = made != nullptr && made->getExtendingDecl() == nullptr;
    if (made != nullptr && made->getStorageDuration() == clang::SD_Static)
      cleanups_.pop_back();
    return {.address = address};
  }
  case Stmt::CXXNewExprClass:
    return evaluate_new(cast<clang::CXXNewExpr>(expression));
  case Stmt::CXXDeleteExprClass:
    evaluate_delete(cast<clang::CXXDeleteExpr>(expression));
    return {};
  case Stmt::CXXThrowExprClass:
    if (const clang::Expr *thrown = cast<clang::CXXThrowExpr>(expression).getSubExpr())
      expose(evaluate(thrown).address.value_or(pointer{}), &expression);
    raise(&expression);
    return {};
  case Stmt::OpaqueValueExprClass: {
    const auto &stand_in = cast<clang::OpaqueValueExpr>(expression);
    return here().shared.contains(&stand_in) ? here().shared[&stand_in] : evaluate(stand_in.getSourceExpr());
  }
  case Stmt::StmtExprClass: {
    value last;
    execute_block(*cast<clang::StmtExpr>(expression).getSubStmt(), &last);
    return converted(last, expression.getType(), &expression);
  }
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
    return converted({terms_.constant(0)}, expression.getType(), &expression);
  case Stmt::InitListExprClass: {
    const auto &list = cast<clang::InitListExpr>(expression);
    return list.getNumInits() == 0 ? converted({terms_.constant(0)}, list.getType(), &list) : evaluate(list.getInit(0));
  }
  default:
    break;
  }
  if (const auto *conversion = dyn_cast<clang::CastExpr>(&expression))
    return evaluate_cast(*conversion);
  if (const auto *operation = dyn_cast<clang::BinaryOperator>(&expression))
    return evaluate_binary(*operation);
  if (const auto *choice = dyn_cast<clang::AbstractConditionalOperator>(&expression))
    return evaluate_choice(*choice, false);
  if (const auto *call = dyn_cast<clang::CallExpr>(&expression))
    return evaluate_call(*call, {});
  return evaluate_other(expression);
}

value interpreter::evaluate(const clang::Expr *expression) {
  const llvm::SaveAndRestore deeper(nesting_, nesting_ + 1);
  work_ += nesting_ > deepest_nesting ? most_work : 1;
  if (expression == nullptr || !now_.live || exhausted())
    return {};
  expression = unwrapped(expression);
  const clang::QualType type = expression->getType();
  if (expression->isPRValue() && (type->isRecordType() || type->isArrayType()))
    return {.address = materialise(*expression, expression)};
  return evaluate_node(*expression);
}

} // namespace sheath::host
