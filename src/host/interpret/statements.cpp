// Statements.
#include "host/interpret/interpreter.hpp"

#include <clang/AST/Attr.h>
#include <llvm/Support/SaveAndRestore.h>

namespace sheath::host {
namespace {

using llvm::dyn_cast;

/// For a condition that only tests a variable: whether it holds when the variable is zero.
std::optional<bool> tests_for_zero(const clang::Expr &condition) {
  const clang::Expr *tested = condition.IgnoreParenImpCasts();
  if (const auto *negation = dyn_cast<clang::UnaryOperator>(tested);
      negation && negation->getOpcode() == clang::UO_LNot) {
    const auto inner = tests_for_zero(*negation->getSubExpr());
    return inner ? std::optional(!*inner) : inner;
  }
  const bool is_variable = llvm::isa<clang::DeclRefExpr, clang::MemberExpr>(tested) && tested->isGLValue();
  if (is_variable && tested->getType()->isIntegerType() && !tested->getType().isVolatileQualified() &&
      !tested->refersToBitField())
    return false;
  return std::nullopt;
}

const clang::FunctionDecl *finaliser_of(const clang::VarDecl &variable) {
  const auto *attribute = variable.getAttr<clang::CleanupAttr>();
  return attribute == nullptr ? nullptr : attribute->getFunctionDecl();
}

bool is_made_in_result(const clang::VarDecl *variable) {
  return variable != nullptr && variable->isNRVOVariable() && variable->getType()->isRecordType() &&
         finaliser_of(*variable) == nullptr;
}

} // namespace

void interpreter::branch_on(const clang::Stmt *node, const clang::Expr &condition, action_body if_true,
                            action_body if_false) {
  const term *truth = nullptr;
  last_read_ = {};
  full_expression([&] { truth = truth_of(evaluate(&condition), &condition); });
  const region tested = last_read_;
  const bool is_decided = constant_of(truth) || !now_.live;
  fork(node, truth, if_true, if_false);
  if (const auto negated = tests_for_zero(condition); negated && !is_decided) {
    steps_->back().from = tested;
    steps_->back().negated = *negated;
  }
}

void interpreter::declare(const clang::VarDecl &variable, const clang::Stmt *node) {
  const clang::Expr *initialiser = variable.getInit();
  if (variable.hasGlobalStorage()) {
    if (!variable.isStaticLocal() || initialiser == nullptr || variable.hasConstantInitialization())
      return;
    const clang::VarDecl &linked = defined_.of(variable);
    const pointer guard = start_of(object_for(linked.getInit(), storage::global, ""));
    fork(node, truth_of(load(guard, context().BoolTy, node), node), {}, [&] {
      initialise_global(variable);
      store(guard, context().BoolTy, {terms_.truth(true)}, node);
    });
    return;
  }
  if (const clang::VariableArrayType *sized = context().getAsVariableArrayType(variable.getType()))
    evaluate(sized->getSizeExpr());
  pointer address;
  if (variable.getType()->isReferenceType()) {
    full_expression([&] { address = address_of(initialiser); });
  } else {
    const bool is_result = is_made_in_result(&variable);
    address = is_result ? here().result : create_local(&variable, variable.getType(), node, plain_name(&variable));
    if (!is_result)
      model_.objects[address.only()->base->id].variable = &variable;
    here().variables[&variable] = address;
    if (initialiser != nullptr)
      full_expression([&] { initialise(address, variable.getType(), initialiser); });
    if (!is_result)
      cleanups_.push_back({address, variable.getType(), node, here().function, false, finaliser_of(variable)});
  }
  here().variables[&variable] = address;
  if (const auto *parts = dyn_cast<clang::DecompositionDecl>(&variable))
    for (const clang::BindingDecl *each : parts->flat_bindings())
      if (const clang::VarDecl *holder = each->getHoldingVar())
        declare(*holder, node);
}

/// `result` gets the value of the last statement, as in GNU's `({ ... })`.
void interpreter::execute_block(const clang::CompoundStmt &block, value *result) {
  llvm::SmallVector<const clang::Stmt *> labels;
  for (const clang::Stmt *each : block.body())
    for (; llvm::isa<clang::LabelStmt>(each); each = llvm::cast<clang::LabelStmt>(each)->getSubStmt())
      here().labels[labels.emplace_back(each)] = new_destination();
  if (unfolds_ && result == nullptr && labels.empty() && llvm::none_of(block.body(), llvm::IsaPred<clang::SwitchCase>))
    return scope([&] { execute_rest({block.body_begin(), block.body_end()}, cleanups_.size()); });
  scope([&] {
    for (const clang::Stmt *each : block.body()) {
      // A `goto` keeps the variables that the label's own block has declared so far.
      for (const clang::Stmt *label : labels)
        here().labels[label].depth = cleanups_.size();
      const auto *last = result != nullptr && each == block.body_back() ? dyn_cast<clang::Expr>(each) : nullptr;
      if (last == nullptr) {
        execute(each);
        continue;
      }
      full_expression([&] {
        *result = evaluate(last);
        if (last->getType()->isRecordType()) // it does not outlive the block
          expose(std::exchange(result->address, std::nullopt).value_or(pointer{}), last);
      });
    }
  });
}

void interpreter::execute_switch(const clang::SwitchStmt &choice) {
  execute(choice.getInit());
  execute(choice.getConditionVariableDeclStmt());
  const term *chosen = nullptr;
  full_expression([&] { chosen = converted(evaluate(choice.getCond()), choice.getCond()->getType(), &choice).number; });
  const destination after = new_destination();
  destination fallback = after;
  for (const clang::SwitchCase *each = choice.getSwitchCaseList(); each != nullptr; each = each->getNextSwitchCase()) {
    const destination label = here().labels[each] = new_destination();
    const auto *listed = dyn_cast<clang::CaseStmt>(each);
    if (listed == nullptr) {
      fallback = label;
      continue;
    }
    const term *number = listed->getRHS() == nullptr ? constant_value(*listed->getLHS()) : nullptr;
    fork(each,
         chosen && number ? terms_.apply(op::equal, chosen, terms_.convert(number, chosen->type)) : truth_of({}, each),
         [&] { jump(label, each); });
  }
  jump(fallback, &choice);
  const llvm::SaveAndRestore outer(here().after_loop, after);
  execute(choice.getBody());
  land(after, &choice);
}

void interpreter::raise(const clang::Stmt *node) {
  if (handlers_.empty())
    emit(action::stop, node);
  else
    jump(handlers_.back(), node);
}

void interpreter::execute_try(const clang::CXXTryStmt &attempt) {
  const destination caught = new_destination(), after = new_destination();
  handlers_.push_back(caught);
  execute(attempt.getTryBlock());
  handlers_.pop_back();
  jump(after, &attempt);
  land(caught, &attempt);
  for (unsigned index = 0; index < attempt.getNumHandlers(); ++index) {
    const clang::CXXCatchStmt *handler = attempt.getHandler(index);
    const clang::VarDecl *exception = handler->getExceptionDecl();
    fork(handler, handler->getCaughtType().isNull() ? terms_.truth(true) : truth_of({}, handler), [&] {
      if (exception != nullptr)
        here().variables[exception] = {.unknown = true};
      execute(handler->getHandlerBlock());
      jump(after, handler);
    });
  }
  raise(&attempt);
  land(after, &attempt);
}

void interpreter::execute_return(const clang::ReturnStmt &statement) {
  const clang::QualType type = here().function->getReturnType();
  const bool is_in_place = is_made_in_result(statement.getNRVOCandidate());
  if (statement.getRetValue() != nullptr && !is_in_place)
    full_expression([&] { initialise(pointer(here().result), type, statement.getRetValue()); });
  jump(here().exit, &statement);
}

void interpreter::execute_loop(const clang::Stmt &loop, const clang::Stmt *declaration, const clang::Expr *condition,
                               llvm::ArrayRef<const clang::Stmt *> body, const clang::Expr *increment) {
  const auto round = [&](destination after, bool may_end) {
    const auto test = [&] {
      if (condition != nullptr)
        branch_on(condition, *condition, {},
                  [&] { may_end ? jump(after, &loop) : static_cast<void>(emit(action::stop, &loop)); });
    };
    const bool tests_last = llvm::isa<clang::DoStmt>(loop);
    execute(declaration);
    if (!tests_last)
      test();
    const destination next = new_destination();
    const llvm::SaveAndRestore outer_exit(here().after_loop, after), outer_next(here().next_round, next);
    scope([&] { llvm::for_each(body, [&](const clang::Stmt *each) { execute(each); }); });
    land(next, &loop);
    execute(increment);
    if (tests_last)
      test();
  };
  const auto whole_round = [&](destination after, bool may_end) { scope([&] { round(after, may_end); }); };
  if (condition == nullptr || constant_of(constant_value(*condition)) != 0)
    return run_loop(loop, condition, whole_round);
  const destination after = new_destination(); // as in a macro's `do { } while (0)`
  whole_round(after, true);
  land(after, &loop);
}

void interpreter::execute(const clang::Stmt *statement) {
  const llvm::SaveAndRestore deeper(nesting_, nesting_ + 1);
  work_ += nesting_ > deepest_nesting ? most_work : 1;
  if (statement == nullptr || exhausted())
    return;
  if (llvm::isa<clang::LabelStmt, clang::SwitchCase>(statement)) {
    land(here().labels.lookup(statement), statement);
    const auto *label = dyn_cast<clang::LabelStmt>(statement);
    return execute(label != nullptr ? label->getSubStmt() : llvm::cast<clang::SwitchCase>(statement)->getSubStmt());
  }
  if (const auto *block = dyn_cast<clang::CompoundStmt>(statement))
    return execute_block(*block);
  if (!now_.live)
    return;

  if (const auto *expression = dyn_cast<clang::Expr>(statement)) {
    full_expression([&] { evaluate(expression); });
  } else if (const auto *declarations = dyn_cast<clang::DeclStmt>(statement)) {
    for (const clang::Decl *each : declarations->decls())
      if (const auto *variable = dyn_cast<clang::VarDecl>(each))
        declare(*variable, statement);
  } else if (const auto *test = dyn_cast<clang::IfStmt>(statement)) {
    scope([&] {
      execute(test->getInit());
      execute(test->getConditionVariableDeclStmt());
      if (test->isConsteval())
        return execute(test->isNegatedConsteval() ? test->getThen() : test->getElse());
      branch_on(
          test, *test->getCond(), [&] { scope([&] { execute(test->getThen()); }); },
          [&] { scope([&] { execute(test->getElse()); }); });
    });
  } else if (const auto *counted = dyn_cast<clang::ForStmt>(statement)) {
    scope([&] {
      execute(counted->getInit());
      execute_loop(*counted, counted->getConditionVariableDeclStmt(), counted->getCond(), {counted->getBody()},
                   counted->getInc());
    });
  } else if (const auto *ranged = dyn_cast<clang::CXXForRangeStmt>(statement)) {
    scope([&] {
      for (const clang::Stmt *each : std::array<const clang::Stmt *, 4>{ranged->getInit(), ranged->getRangeStmt(),
                                                                        ranged->getBeginStmt(), ranged->getEndStmt()})
        execute(each);
      execute_loop(*ranged, nullptr, ranged->getCond(), {ranged->getLoopVarStmt(), ranged->getBody()},
                   ranged->getInc());
    });
  } else if (const auto *guarded = dyn_cast<clang::WhileStmt>(statement)) {
    execute_loop(*guarded, guarded->getConditionVariableDeclStmt(), guarded->getCond(), {guarded->getBody()}, nullptr);
  } else if (const auto *repeated = dyn_cast<clang::DoStmt>(statement)) {
    execute_loop(*repeated, nullptr, repeated->getCond(), {repeated->getBody()}, nullptr);
  } else if (const auto *choice = dyn_cast<clang::SwitchStmt>(statement)) {
    scope([&] { execute_switch(*choice); });
  } else if (const auto *attempt = dyn_cast<clang::CXXTryStmt>(statement)) {
    execute_try(*attempt);
  } else if (const auto *result = dyn_cast<clang::ReturnStmt>(statement)) {
    execute_return(*result);
  } else if (const auto *leap = dyn_cast<clang::GotoStmt>(statement)) {
    jump(here().labels.lookup(leap->getLabel()->getStmt()), statement);
  } else if (llvm::isa<clang::BreakStmt, clang::ContinueStmt>(statement)) {
    jump(llvm::isa<clang::BreakStmt>(statement) ? here().after_loop : here().next_round, statement);
  } else if (const auto *attributed = dyn_cast<clang::AttributedStmt>(statement)) {
    execute(attributed->getSubStmt());
  } else if (!llvm::isa<clang::NullStmt>(statement)) { // such as an OpenMP directive
    unfollow(*here().function, statement);
    for (const auto &[variable, address] : here().variables)
      expose(address, statement);
    expose(here().self, statement);
    run_unknown_code(statement, nullptr);
  }
}

} // namespace sheath::host
