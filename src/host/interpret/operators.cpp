// Arithmetic on numbers and pointers, and assignment.
#include "host/interpret/interpreter.hpp"

namespace sheath::host {
namespace {

std::optional<op> operation_for(clang::BinaryOperatorKind kind) {
  static const std::map<clang::BinaryOperatorKind, op> table{
      {clang::BO_Add, op::add},         {clang::BO_Sub, op::subtract},  {clang::BO_Mul, op::multiply},
      {clang::BO_Div, op::divide},      {clang::BO_Rem, op::remainder}, {clang::BO_Shl, op::shift_left},
      {clang::BO_Shr, op::shift_right}, {clang::BO_And, op::bit_and},   {clang::BO_Or, op::bit_or},
      {clang::BO_Xor, op::bit_xor},     {clang::BO_LT, op::less},       {clang::BO_EQ, op::equal}};
  const auto found = table.find(kind);
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

const term *compare(clang::BinaryOperatorKind kind, const term *left, const term *right, term_pool &terms) {
  if (kind == clang::BO_GT || kind == clang::BO_LE)
    std::swap(left, right);
  const term *holds = terms.apply(clang::BinaryOperator::isEqualityOp(kind) ? op::equal : op::less, left, right);
  if (kind == clang::BO_LT || kind == clang::BO_GT || kind == clang::BO_EQ)
    return holds;
  if (left->type.is_float && kind != clang::BO_NE) // with a NaN, neither order holds
    return terms.apply(op::bit_or, terms.apply(op::less, right, left), terms.apply(op::equal, left, right));
  return terms.negation(holds);
}

} // namespace

std::optional<number_type> interpreter::type_for(clang::QualType type) {
  if (type->isBooleanType())
    return truth_type;
  if (!type->isRealType() || type->isIncompleteType()) {
    if (!type->isEnumeralType() || type->isIncompleteType())
      return std::nullopt;
  }
  const auto bits = static_cast<unsigned>(context().getTypeSize(type));
  if (bits > 64 || type->isRealFloatingType()) // nothing is computed on an integer that wide
    return number_type{bits, true, true};
  return number_type{bits, type->isSignedIntegerOrEnumerationType()};
}

const term *interpreter::size_of(clang::QualType type) {
  if (type->isVoidType() || type->isFunctionType())
    return terms_.constant(1);
  if (type->isIncompleteType() || type->isPlaceholderType() || !type->isConstantSizeType())
    return nullptr;
  return terms_.constant(context().getTypeSizeInChars(type).getQuantity());
}

const term *interpreter::as_size(const term *number) {
  return number == nullptr ? nullptr : terms_.convert(number, byte_count_type);
}

const term *interpreter::truth_of(const value &given, const clang::Stmt *node) {
  if (given.number != nullptr)
    return terms_.convert(given.number, truth_type);
  if (given.address && !given.address->unknown &&
      (given.address->is_null() || (!given.address->maybe_null && !given.address->may_fail)))
    return terms_.truth(!given.address->is_null());
  if (!given.address || given.address->unknown)
    return unknown_value(context().BoolTy, node).number;
  const term *succeeded = terms_.symbol("a pointer is set", truth_type, origin::input);
  if (!given.address->maybe_null) // or the program has its own reasons
    outcomes_.insert(succeeded);
  return succeeded;
}

value interpreter::converted(const value &given, clang::QualType type, const clang::Stmt *node) {
  const auto wanted = type_for(type);
  if (wanted && given.number != nullptr)
    return {terms_.convert(given.number, *wanted)};
  if (!wanted && constant_of(given.number) == 0)
    return {.address = pointer{.maybe_null = true}};
  return !wanted && given.address ? given : unknown_value(type, node);
}

pointer interpreter::element(const pointer &address, const term *index, clang::QualType element_type) {
  const term *size = size_of(element_type);
  return moved(address, index && size ? terms_.apply(op::multiply, as_size(index), size) : nullptr);
}

value interpreter::compute_on_pointers(clang::BinaryOperatorKind kind, const pointer &left, const pointer &right,
                                       clang::QualType type, const clang::Expr &node) {
  if (clang::BinaryOperator::isEqualityOp(kind) && (left.is_null() || right.is_null())) {
    const term *is_set = truth_of({.address = left.is_null() ? right : left}, &node);
    return {kind == clang::BO_NE ? is_set : terms_.negation(is_set)};
  }
  const target *a = left.only(), *b = right.only();
  const term *size = type->isPointerType() ? size_of(type->getPointeeType()) : nullptr;
  if (a == nullptr || b == nullptr || a->base != b->base || !a->offset || !b->offset || size == nullptr ||
      kind == clang::BO_Cmp || (kind != clang::BO_Sub && (left.maybe_null || right.maybe_null)))
    return unknown_value(node.getType(), &node);
  if (kind == clang::BO_Sub)
    return {terms_.apply(op::divide, terms_.apply(op::subtract, a->offset, b->offset), size)};
  return {compare(kind, a->offset, b->offset, terms_)};
}

value interpreter::compute(clang::BinaryOperatorKind kind, const value &left, const value &right,
                           clang::QualType left_type, clang::QualType right_type, const clang::Expr &node) {
  if (left.address && right.address)
    return compute_on_pointers(kind, *left.address, *right.address, left_type, node);
  if (left.address && left_type->isPointerType()) {
    const term *index = as_size(right.number);
    if (index != nullptr && kind == clang::BO_Sub)
      index = terms_.apply(op::multiply, index, terms_.constant(-1));
    return {.address = element(*left.address, index, left_type->getPointeeType())};
  }
  if (right.address && right_type->isPointerType())
    return {.address = element(*right.address, left.number, right_type->getPointeeType())};
  if (left.number == nullptr || right.number == nullptr || kind == clang::BO_Cmp)
    return unknown_value(node.getType(), &node);
  const term *other =
      clang::BinaryOperator::isShiftOp(kind) ? right.number : terms_.convert(right.number, left.number->type);
  if (clang::BinaryOperator::isComparisonOp(kind))
    return {compare(kind, left.number, other, terms_)};
  const auto operation = operation_for(kind);
  if (!operation || (left.number->type.is_float && left.number->type.bits > 64))
    return unknown_value(node.getType(), &node);
  if (const term *residue = residue_of(*operation, left.number, other))
    return {residue};
  return {terms_.apply(*operation, left.number, other)};
}

value interpreter::evaluate_unary(const clang::UnaryOperator &operation) {
  const clang::QualType type = operation.getSubExpr()->getType();
  value given = evaluate(operation.getSubExpr());
  if (operation.isIncrementDecrementOp()) {
    const pointer address = given.address.value_or(pointer{.unknown = true});
    const value before = load(address, type, operation.getSubExpr());
    const value after = compute(operation.isIncrementOp() ? clang::BO_Add : clang::BO_Sub, before, {terms_.constant(1)},
                                type, context().LongTy, operation);
    store(address, type, after, &operation);
    return operation.isPostfix() ? before : value{.address = address};
  }
  switch (operation.getOpcode()) {
  case clang::UO_AddrOf:
  case clang::UO_Deref:
  case clang::UO_Plus:
  case clang::UO_Extension:
    return given;
  case clang::UO_LNot:
    return converted({terms_.negation(truth_of(given, &operation))}, operation.getType(), &operation);
  case clang::UO_Minus:
    return compute(clang::BO_Mul, given, {terms_.constant(-1)}, type, type, operation);
  case clang::UO_Not:
    return compute(clang::BO_Xor, given, {terms_.constant(-1)}, type, type, operation);
  default:
    return given.address ? value{.address = anywhere_in(*given.address)}
                         : unknown_value(operation.getType(), &operation);
  }
}

value interpreter::evaluate_logical(const clang::BinaryOperator &operation) {
  const bool is_and = operation.getOpcode() == clang::BO_LAnd;
  const term *left = truth_of(evaluate(operation.getLHS()), operation.getLHS());
  const term *right = terms_.truth(!is_and);
  fork(&operation, is_and ? left : terms_.negation(left),
       [&] { full_expression([&] { right = truth_of(evaluate(operation.getRHS()), operation.getRHS()); }); });
  return {terms_.apply(is_and ? op::bit_and : op::bit_or, left, right)};
}

value interpreter::evaluate_binary(const clang::BinaryOperator &operation) {
  const clang::Expr *left = operation.getLHS(), *right = operation.getRHS();
  if (operation.isLogicalOp())
    return evaluate_logical(operation);
  if (operation.isPtrMemOp())
    return evaluate_other(operation);
  if (!operation.isAssignmentOp()) {
    const value first = evaluate(left), second = evaluate(right);
    return operation.isCommaOp()
               ? second
               : compute(operation.getOpcode(), first, second, left->getType(), right->getType(), operation);
  }
  value assigned = evaluate(right);
  const pointer address = address_of(left);
  if (const auto *compound = llvm::dyn_cast<clang::CompoundAssignOperator>(&operation)) {
    const value before = converted(load(address, left->getType(), left), compound->getComputationLHSType(), left);
    assigned = compute(clang::BinaryOperator::getOpForCompoundAssignment(operation.getOpcode()), before, assigned,
                       left->getType(), right->getType(), operation);
  }
  store(address, left->getType(), converted(assigned, left->getType(), right), &operation);
  return {.address = address};
}

} // namespace sheath::host
