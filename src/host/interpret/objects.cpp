// Initialisation and destruction.
#include "host/interpret/interpreter.hpp"

#include <clang/AST/RecordLayout.h>
#include <llvm/Support/SaveAndRestore.h>

namespace sheath::host {
namespace {

using llvm::dyn_cast;

/// The elements of a longer array are not told apart.
constexpr std::size_t most_elements = 64;

bool holds_only_numbers(clang::QualType type) {
  const clang::Type *base = type->getBaseElementTypeUnsafe();
  const clang::CXXRecordDecl *record = base->getAsCXXRecordDecl();
  if (record == nullptr)
    return base->isArithmeticType();
  return record->isAggregate() && record->getNumBases() == 0 &&
         llvm::all_of(record->fields(),
                      [](const clang::FieldDecl *each) { return holds_only_numbers(each->getType()); });
}

} // namespace

const clang::Expr *unwrapped(const clang::Expr *expression) {
  for (const clang::Expr *outer = nullptr; expression != outer;) {
    outer = expression;
    expression = expression->IgnoreParens();
    if (const auto *full = dyn_cast<clang::FullExpr>(expression))
      expression = full->getSubExpr();
    else if (const auto *bound = dyn_cast<clang::CXXBindTemporaryExpr>(expression))
      expression = bound->getSubExpr();
    else if (const auto *argument = dyn_cast<clang::CXXDefaultArgExpr>(expression))
      expression = argument->getExpr();
    else if (const auto *member = dyn_cast<clang::CXXDefaultInitExpr>(expression))
      expression = member->getExpr();
    else if (const auto *parameter = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(expression))
      expression = parameter->getReplacement();
    else if (const auto *comparison = dyn_cast<clang::CXXRewrittenBinaryOperator>(expression))
      expression = comparison->getSemanticForm();
    else if (const auto *list = dyn_cast<clang::InitListExpr>(expression);
             list && list->isSemanticForm() && list->isTransparent())
      expression = list->getInit(0);
    else if (const auto *cast = dyn_cast<clang::CastExpr>(expression);
             cast && cast->isPRValue() && cast->getType()->isRecordType() && cast->getSubExpr()->isPRValue())
      expression = cast->getSubExpr();
  }
  return expression;
}

pointer interpreter::base_of(const pointer &address, const clang::CXXRecordDecl *derived, clang::QualType base,
                             int direction) {
  const clang::CXXRecordDecl *record = base->getAsCXXRecordDecl();
  if (derived == nullptr || derived->getNumVBases() != 0)
    return anywhere_in(address);
  const clang::ASTRecordLayout &layout = derived->getASTContext().getASTRecordLayout(derived);
  return moved(address, direction * layout.getBaseClassOffset(record).getQuantity());
}

void interpreter::initialise_list(const pointer &address, clang::QualType type, llvm::ArrayRef<clang::Expr *> parts,
                                  const clang::Expr &list) {
  const auto *braces = dyn_cast<clang::InitListExpr>(&list);
  if (const clang::ArrayType *array = context().getAsArrayType(type)) {
    const clang::QualType each = array->getElementType();
    zero(address, size_of(type), &list);
    const bool is_table =
        parts.size() > most_elements && holds_only_numbers(each) &&
        const_cast<clang::Expr &>(list).isConstantInitializer(const_cast<clang::ASTContext &>(context()), false);
    if (is_table)
      return forget(emit(action::write, &list).to = span(address, size_of(type)), {});
    for (const auto [index, part] : llvm::enumerate(parts))
      initialise(element(address, terms_.constant(static_cast<std::int64_t>(index)), each), each, part);
    const clang::Expr *filler = braces == nullptr ? nullptr : braces->getArrayFiller();
    if (filler != nullptr && !llvm::isa<clang::ImplicitValueInitExpr>(filler))
      initialise(anywhere_in(address), each, filler);
    return;
  }
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (record->isUnion()) {
    zero(address, size_of(type), &list);
    if (!parts.empty())
      initialise(address, parts.front()->getType(), parts.front());
    return;
  }
  for (const clang::CXXBaseSpecifier &base : record->bases())
    if (!parts.empty())
      initialise(base_of(address, record, base.getType()), base.getType(), parts.consume_front());
  for (const clang::FieldDecl *field : record->fields()) {
    if (field->isUnnamedBitField() || parts.empty())
      continue;
    const clang::Expr *part = parts.consume_front();
    const llvm::SaveAndRestore self(here().self,
                                    llvm::isa_and_present<clang::CXXDefaultInitExpr>(part) ? address : here().self);
    initialise(field->isBitField() ? anywhere_in(field_of(address, *field)) : field_of(address, *field),
               field->getType(), part);
  }
}

void interpreter::construct(const pointer &address, const clang::CXXConstructExpr &made) {
  const clang::CXXConstructorDecl &constructor = *made.getConstructor();
  if (made.requiresZeroInitialization())
    zero(address, size_of(made.getType()), &made);
  if (constructor.isTrivial()) {
    if (made.getNumArgs() == 1)
      copy_object(address, address_of(made.getArg(0)), made.getType(), &made);
    return;
  }
  for (const clang::CXXMethodDecl *method : constructor.getParent()->methods())
    if (method->isVirtual())
      unfollow(*method, &made);
  const auto run = [&](const pointer &self) {
    invocation call{.node = &made, .callee = &constructor, .self = self};
    for (const clang::Expr *each : made.arguments()) {
      call.arguments.push_back(evaluate(each));
      call.written.push_back(each);
    }
    invoke(call);
  };
  if (made.getType()->isArrayType())
    any_number_of_times(&made, [&] { run(anywhere_in(address)); });
  else
    run(address);
}

void interpreter::initialise(const pointer &address, clang::QualType type, const clang::Expr *initialiser) {
  if (initialiser == nullptr || !now_.live || exhausted())
    return;
  const clang::Expr *given = unwrapped(initialiser);
  if (type->isVoidType())
    return static_cast<void>(evaluate(given));
  if (type->isReferenceType())
    return store(address, type, {.address = address_of(given)}, given);
  if (!type->isRecordType() && !type->isArrayType())
    return store(address, type, converted(evaluate(given), type, given), given);

  if (const auto *made = dyn_cast<clang::CXXConstructExpr>(given)) {
    construct(address, *made);
  } else if (const auto *list = dyn_cast<clang::InitListExpr>(given)) {
    initialise_list(address, type, list->inits(), *list);
  } else if (const auto *parenthesised = dyn_cast<clang::CXXParenListInitExpr>(given)) {
    initialise_list(address, type, const_cast<clang::CXXParenListInitExpr *>(parenthesised)->getInitExprs(), *given);
  } else if (const auto *lambda = dyn_cast<clang::LambdaExpr>(given)) {
    for (const auto [field, captured] : llvm::zip(lambda->getLambdaClass()->fields(), lambda->capture_inits()))
      initialise(field_of(address, *field), field->getType(), captured);
  } else if (const auto *call = dyn_cast<clang::CallExpr>(given); call != nullptr && call->isPRValue()) {
    evaluate_call(*call, address);
  } else if (const auto *choice = dyn_cast<clang::ConditionalOperator>(given);
             choice != nullptr && choice->isPRValue()) {
    const auto arm = [&](const clang::Expr *chosen) { full_expression([&] { initialise(address, type, chosen); }); };
    branch_on(choice, *choice->getCond(), [&] { arm(choice->getTrueExpr()); }, [&] { arm(choice->getFalseExpr()); });
  } else if (const auto *comma = dyn_cast<clang::BinaryOperator>(given); comma != nullptr && comma->isCommaOp()) {
    evaluate(comma->getLHS());
    initialise(address, type, comma->getRHS());
  } else if (const auto *elements = dyn_cast<clang::CXXStdInitializerListExpr>(given)) {
    const clang::Expr *array = elements->getSubExpr();
    poke(address, 8, {.address = address_of(array)});
    const auto count = static_cast<std::int64_t>(context().getAsConstantArrayType(array->getType())->getZExtSize());
    poke(moved(address, 8), 8, {terms_.constant(count, {64, false})});
  } else if (const auto *copied = dyn_cast<clang::ArrayInitLoopExpr>(given);
             copied && type.isTriviallyCopyableType(context())) {
    copy_object(address, address_of(copied->getCommonExpr()->getSourceExpr()), type, given);
  } else if (llvm::isa<clang::ImplicitValueInitExpr>(given)) {
    zero(address, size_of(type), given);
  } else {
    const pointer source = evaluate_node(*given).address.value_or(pointer{.unknown = true});
    copy_object(address, source, type, given);
  }
}

void interpreter::initialise_members(const clang::CXXConstructorDecl &constructor) {
  for (const clang::CXXCtorInitializer *each : constructor.inits()) {
    pointer address = here().self;
    clang::QualType type = each->getInit()->getType();
    if (each->isBaseInitializer()) {
      address = base_of(address, constructor.getParent(), clang::QualType(each->getBaseClass(), 0));
    } else if (const clang::FieldDecl *field = each->getAnyMember()) {
      address = each->isMemberInitializer() && !field->isBitField() ? field_of(address, *field) : anywhere_in(address);
      type = field->getType();
    }
    const auto *inherited = dyn_cast<clang::CXXInheritedCtorInitExpr>(each->getInit());
    if (inherited == nullptr) {
      full_expression([&] { initialise(address, type, each->getInit()); });
      continue;
    }
    invocation call{.node = inherited, .callee = inherited->getConstructor(), .self = address};
    for (const clang::ParmVarDecl *parameter : constructor.parameters()) {
      const pointer held = here().variables.lookup(parameter);
      call.arguments.push_back(parameter->getType()->isScalarType() ? peek(held, parameter->getType())
                                                                    : value{.address = held});
    }
    invoke(call);
  }
}

void interpreter::destroy_members(const pointer &address, const clang::CXXRecordDecl &record, const clang::Stmt *node) {
  if (record.isUnion())
    return;
  const llvm::SmallVector<const clang::FieldDecl *> fields(record.fields());
  for (const clang::FieldDecl *field : llvm::reverse(fields))
    destroy(field_of(address, *field), field->getType(), node);
  for (const clang::CXXBaseSpecifier &base : llvm::reverse(record.bases()))
    destroy(base_of(address, &record, base.getType()), base.getType(), node);
}

void interpreter::destroy(const pointer &address, clang::QualType type, const clang::Stmt *node) {
  const clang::CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || record->hasTrivialDestructor() || !record->getDestructor())
    return;
  const auto run = [&](const pointer &self) {
    invoke({.node = node, .callee = record->getDestructor(), .self = self});
  };
  if (type->isArrayType())
    any_number_of_times(node, [&] { run(anywhere_in(address)); });
  else
    run(address);
}

value interpreter::evaluate_new(const clang::CXXNewExpr &made) {
  const clang::FunctionDecl *allocator = made.getOperatorNew();
  const clang::QualType type = made.getAllocatedType();
  const term *size = size_of(type);
  if (made.isArray()) {
    const term *count = as_size(evaluate(made.getArraySize().value_or(nullptr)).number);
    size = count && size ? terms_.apply(op::multiply, count, size) : nullptr;
  }
  invocation call{.node = &made, .callee = allocator, .arguments = {{size}}};
  for (const clang::Expr *each : made.placement_arguments())
    call.arguments.push_back(evaluate(each));
  pointer address;
  if (allocator->isReservedGlobalPlacementOperator())
    address = call.address(1);
  else if (allocator->isReplaceableGlobalAllocationFunction() && defined_.of(*allocator) == nullptr)
    address = create(object_for(&made, storage::heap, ""), size, &made);
  else
    address = invoke(call).address.value_or(pointer{.unknown = true});
  address.may_fail |= made.shouldNullCheckAllocation();

  const clang::Expr *initialiser = made.getInitializer();
  if (initialiser != nullptr && made.isArray() && llvm::isa<clang::ImplicitValueInitExpr>(initialiser))
    zero(address, size, &made);
  else if (initialiser != nullptr)
    initialise(address, made.isArray() ? initialiser->getType() : type, initialiser);
  return {.address = address};
}

void interpreter::evaluate_delete(const clang::CXXDeleteExpr &deleted) {
  const pointer address = address_of(deleted.getArgument());
  const clang::QualType type = deleted.getDestroyedType();
  if (address.is_null() || type.isNull())
    return;
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  const clang::FunctionDecl *deallocator = deleted.getOperatorDelete();
  if (record != nullptr && record->hasDefinition() && record->isPolymorphic())
    call_unknown({.node = &deleted, .self = address});
  else if (deleted.isArrayForm() && type.isDestructedType() != clang::QualType::DK_none)
    any_number_of_times(&deleted, [&] { destroy(anywhere_in(address), type, &deleted); });
  else
    destroy(address, type, &deleted);
  if (deallocator != nullptr && !is_system(*deallocator) && defined_.of(*deallocator) != nullptr)
    invoke({.node = &deleted, .callee = deallocator, .arguments = {{.address = address}}});
  else
    release(address, &deleted);
}

} // namespace sheath::host
