// One round of the loop is run on symbols: for a guess below, at and above the operand, and for a swap that succeeds
// and one that fails. Whatever is not understood ends the attempt.
#include "rewrite/restrict/atomic_loops.hpp"

#include "host/syntax.hpp"
#include "rewrite/restrict/steps.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSwitch.h>

namespace sheath::rewrite::restricting {
namespace {

using clang::Expr;
using host::variable_of;
using llvm::dyn_cast;
using variable_set = llvm::SetVector<const clang::VarDecl *>;

/// The name of a function that is not the user's.
llvm::StringRef library_name(const Expr *code) {
  const auto *call = dyn_cast<clang::CallExpr>(code);
  const clang::FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr;
  return callee != nullptr && callee->getIdentifier() != nullptr &&
                 (callee->getBuiltinID() != 0 || !is_users(callee->getLocation(), callee->getASTContext()))
             ? callee->getName()
             : "";
}

bool updates_guess(const Expr *code) { return library_name(code).starts_with("compare_exchange_"); }

void find_changed(const clang::Stmt *code, variable_set &outer, variable_set &inner) {
  if (code == nullptr)
    return;
  const clang::VarDecl *changed = nullptr;
  if (const auto *declaration = dyn_cast<clang::DeclStmt>(code))
    for (const clang::Decl *each : declaration->decls())
      inner.insert(dyn_cast<clang::VarDecl>(each));
  if (const auto *operation = dyn_cast<clang::BinaryOperator>(code); operation && operation->isAssignmentOp())
    changed = variable_of(operation->getLHS());
  if (const auto *call = dyn_cast<clang::CXXMemberCallExpr>(code); call != nullptr && updates_guess(call))
    changed = variable_of(call->getArg(0));
  if (changed != nullptr && !inner.contains(changed))
    outer.insert(changed);
  for (const clang::Stmt *part : code->children())
    find_changed(part, outer, inner);
}

struct symbol {
  enum { unknown, guess, found, fixed, combined, yes, no } kind = unknown;
  const Expr *operand = nullptr; ///< `fixed`, or what the guess is `combined` with
  llvm::StringRef operation{};
  clang::QualType type{};
};

symbol truth(bool holds) { return {holds ? symbol::yes : symbol::no}; }

class round {
public:
  /// `order` is the sign of the guess less the operand.
  round(const variable_set &varying, const clang::VarDecl &guess, int order, bool succeeds,
        const clang::ASTContext &context)
      : varying_(varying), order_(order), succeeds_(succeeds), context_(context) {
    values[&guess] = {symbol::guess};
  }

  void run(const clang::Stmt &loop) {
    if (const auto *repeated = dyn_cast<clang::DoStmt>(&loop)) {
      execute(repeated->getBody());
      test(repeated->getCond());
    } else if (const auto *guarded = dyn_cast<clang::WhileStmt>(&loop); guarded && !guarded->hasVarStorage()) {
      test(guarded->getCond());
      execute(guarded->getBody());
    } else if (const auto *counted = dyn_cast<clang::ForStmt>(&loop);
               counted && !counted->getInit() && !counted->getInc() && !counted->getConditionVariable()) {
      test(counted->getCond());
      execute(counted->getBody());
    } else {
      is_understood = false;
    }
  }

  llvm::DenseMap<const clang::VarDecl *, symbol> values;
  const clang::CallExpr *swap = nullptr;
  symbol written{symbol::guess};
  symbol compared; ///< what the guess was ordered against
  bool leaves = false;
  bool is_understood = true;

private:
  symbol give_up() {
    is_understood = false;
    return {};
  }

  bool holds(const Expr *condition) {
    const symbol result = evaluate(condition);
    is_understood &= result.kind == symbol::yes || result.kind == symbol::no;
    return result.kind == symbol::yes;
  }

  void test(const Expr *condition) { leaves = leaves || (condition != nullptr && !holds(condition)); }

  void execute(const clang::Stmt *code) {
    if (code == nullptr || leaves || llvm::isa<clang::NullStmt>(code))
      return;
    const auto *declaration = dyn_cast<clang::DeclStmt>(code);
    const auto *variable = declaration != nullptr && declaration->isSingleDecl()
                               ? dyn_cast<clang::VarDecl>(declaration->getSingleDecl())
                               : nullptr;
    const auto *choice = dyn_cast<clang::IfStmt>(code);
    if (llvm::isa<clang::CompoundStmt>(code))
      llvm::for_each(code->children(), [&](const clang::Stmt *each) { execute(each); });
    else if (llvm::isa<clang::BreakStmt>(code))
      leaves = true;
    else if (choice != nullptr && !choice->hasInitStorage() && !choice->hasVarStorage())
      execute(holds(choice->getCond()) ? choice->getThen() : choice->getElse());
    else if (variable != nullptr && variable->hasLocalStorage() && variable->getType()->isArithmeticType())
      assign(variable, variable->hasInit() ? evaluate(variable->getInit()) : symbol());
    else if (const auto *value = dyn_cast<Expr>(code))
      evaluate(value);
    else
      give_up();
  }

  symbol assign(const clang::VarDecl *variable, symbol value) {
    if (variable == nullptr || !variable->hasLocalStorage() || !variable->getType()->isArithmeticType() ||
        variable->getType().isVolatileQualified())
      return give_up();
    return values[variable] = value;
  }

  /// Whether it has the same value in every round, and no effect.
  bool is_fixed(const clang::Stmt *code) const {
    const auto *value = dyn_cast<Expr>(code);
    if (value == nullptr || host::acts_by_itself(*value) || llvm::isa<clang::LambdaExpr>(code))
      return false;
    if (const auto *name = dyn_cast<clang::DeclRefExpr>(code))
      return !varying_.contains(dyn_cast<clang::VarDecl>(name->getDecl()));
    if (const auto *made = dyn_cast<clang::CXXConstructExpr>(code);
        made != nullptr && is_users(made->getConstructor()->getLocation(), context_))
      return false;
    if (const auto *call = dyn_cast<clang::CallExpr>(code); call != nullptr && !only_computes(*call))
      return false;
    return llvm::all_of(code->children(), [&](const clang::Stmt *part) { return is_fixed(part); });
  }

  bool only_computes(const clang::CallExpr &call) const {
    const clang::FunctionDecl *callee = call.getDirectCallee();
    if (callee == nullptr || is_users(callee->getLocation(), context_))
      return false;
    if (const auto *method = dyn_cast<clang::CXXMethodDecl>(callee))
      return method->isConst() &&
             (callee->getOverloadedOperator() == clang::OO_Subscript || library_name(&call).starts_with("get_") ||
              is_sycl(method->getParent(), "id") || is_sycl(method->getParent(), "item"));
    return llvm::is_contained({"atomic", "bit_cast", "abs", "fabs", "fabsf"}, library_name(&call));
  }

  symbol evaluate(const Expr *code) {
    if (bool value = false;
        code->getType()->isBooleanType() && code->EvaluateAsBooleanCondition(value, context_) && is_fixed(code))
      return truth(value);
    if (is_fixed(code))
      return {symbol::fixed, code};
    code = bits_of(code, context_);
    if (llvm::isa<clang::DeclRefExpr>(code))
      return values.contains(variable_of(code)) ? values[variable_of(code)] : give_up();
    if (const auto *choice = dyn_cast<clang::ConditionalOperator>(code))
      return evaluate(holds(choice->getCond()) ? choice->getTrueExpr() : choice->getFalseExpr());
    if (const auto *unary = dyn_cast<clang::UnaryOperator>(code); unary && unary->getOpcode() == clang::UO_LNot)
      return truth(!holds(unary->getSubExpr()));
    if (const auto *binary = dyn_cast<clang::BinaryOperator>(code))
      return evaluate_binary(*binary);
    const llvm::StringRef name = library_name(code);
    const auto *call = dyn_cast<clang::CallExpr>(code);
    if (name == "compare_and_swap" || updates_guess(code))
      return exchange(*call);
    if (name.empty() || call->getNumArgs() != 2)
      return give_up();
    // With a NaN, `std::max` and `sycl::max` are not `fmax`.
    const bool ignores_nan =
        name.starts_with("f") || call->getDirectCallee()->getQualifiedNameAsString().starts_with("sheath::");
    return combine(!code->getType()->isIntegerType() && !ignores_nan    ? ""
                   : llvm::is_contained({"max", "fmax", "fmaxf"}, name) ? "fetch_max"
                   : llvm::is_contained({"min", "fmin", "fminf"}, name) ? "fetch_min"
                                                                        : "",
                   *code, call->getArg(0), call->getArg(1));
  }

  symbol evaluate_binary(const clang::BinaryOperator &operation) {
    const Expr *left = operation.getLHS(), *right = operation.getRHS();
    if (operation.getOpcode() == clang::BO_Assign)
      return assign(variable_of(left), evaluate(right));
    if (operation.isLogicalOp())
      return truth(operation.getOpcode() == clang::BO_LAnd ? holds(left) && holds(right) : holds(left) || holds(right));
    if (operation.isComparisonOp())
      return compare(operation);
    // A GPU's atomic sum of floats flushes subnormals, and a product beside a sum is fused with it.
    const auto is_product = [](const Expr *side) {
      while (const auto *sign = dyn_cast<clang::UnaryOperator>(side->IgnoreParenImpCasts()))
        side = sign->getSubExpr();
      const auto *binary = dyn_cast<clang::BinaryOperator>(side->IgnoreParenImpCasts());
      return binary != nullptr && binary->getOpcode() == clang::BO_Mul;
    };
    if (!operation.getType()->isIntegerType() &&
        (!operation.getType()->isDoubleType() || is_product(left) || is_product(right)))
      return give_up();
    return combine(llvm::StringSwitch<llvm::StringRef>(operation.getOpcodeStr())
                       .Case("+", "fetch_add")
                       .Case("-", "fetch_sub")
                       .Case("&", "fetch_and")
                       .Case("|", "fetch_or")
                       .Case("^", "fetch_xor")
                       .Default(""),
                   operation, left, right);
  }

  symbol combine(llvm::StringRef operation, const Expr &whole, const Expr *left, const Expr *right) {
    symbol first = evaluate(left), second = evaluate(right);
    if (second.kind == symbol::guess && operation != "fetch_sub")
      std::swap(first, second);
    const auto has_own_type = [&](const Expr *side) {
      return context_.hasSameUnqualifiedType(side->getType(), whole.getType());
    };
    if (operation.empty() || first.kind != symbol::guess || second.kind != symbol::fixed || !has_own_type(left) ||
        !has_own_type(right))
      return give_up();
    return {symbol::combined, second.operand, operation, whole.getType().getUnqualifiedType()};
  }

  /// Only integers: equal reals may have different bits, and a NaN has no order.
  symbol compare(const clang::BinaryOperator &test) {
    const symbol left = evaluate(test.getLHS()), right = evaluate(test.getRHS());
    const auto are = [&](auto one, auto other) {
      return (left.kind == one && right.kind == other) || (left.kind == other && right.kind == one);
    };
    int order = left.kind == symbol::guess ? order_ : -order_;
    if (!test.getLHS()->getType()->isIntegerType())
      return give_up();
    if (test.isEqualityOp() && (are(symbol::guess, symbol::guess) || are(symbol::guess, symbol::found)))
      order = left.kind == right.kind ? 0 : 1;
    else if (are(symbol::guess, symbol::fixed) && compared.kind == symbol::unknown)
      compared = {symbol::fixed, left.operand != nullptr ? left.operand : right.operand, "", test.getLHS()->getType()};
    else
      return give_up();
    const llvm::StringRef sign = test.getOpcodeStr();
    return truth(sign == "!=" ? order != 0 : sign.contains(order < 0 ? '<' : order > 0 ? '>' : '='));
  }

  symbol exchange(const clang::CallExpr &call) {
    const auto *method = dyn_cast<clang::CXXMemberCallExpr>(&call);
    const unsigned expected = method != nullptr ? 0 : 1;
    if (std::exchange(swap, &call) != nullptr || evaluate(call.getArg(expected)).kind != symbol::guess ||
        (method != nullptr && !is_sycl(method->getObjectType()->getAsCXXRecordDecl(), "atomic_ref") &&
         !is_sycl(method->getImplicitObjectArgument()->IgnoreImpCasts()->getType()->getAsCXXRecordDecl(),
                  "atomic_ref")) ||
        !is_fixed(method != nullptr ? method->getImplicitObjectArgument() : call.getArg(0)))
      return give_up();
    for (const Expr *each : llvm::drop_begin(call.arguments(), expected + 2))
      is_understood &= is_fixed(each);
    written = evaluate(call.getArg(expected + 1));
    const symbol old{succeeds_ ? symbol::guess : symbol::found};
    if (method == nullptr)
      return old;
    assign(variable_of(call.getArg(0)), old);
    return truth(succeeds_);
  }

  const variable_set &varying_;
  int order_;
  bool succeeds_;
  const clang::ASTContext &context_;
};

/// From what is written when the guess is below, at and above the operand.
bool name_operation(llvm::ArrayRef<round> rounds, atomic_loop &loop, const clang::ASTContext &context) {
  const symbol &below = rounds[0].written, &above = rounds[2].written, &compared = rounds[0].compared;
  if (compared.kind == symbol::unknown) {
    loop.operation = below.kind == symbol::fixed ? "exchange" : below.operation;
    loop.operand = below.operand;
    loop.type = below.kind == symbol::fixed ? below.operand->getType().getUnqualifiedType() : below.type;
    return below.kind == symbol::fixed || below.kind == symbol::combined;
  }
  loop.operation = below.kind == symbol::guess ? "fetch_min" : "fetch_max";
  loop.operand = compared.operand;
  loop.type = compared.type.getUnqualifiedType();
  const auto fits = [&](const round &each) {
    const symbol &written = each.written;
    return each.compared.operand == compared.operand &&
           (written.kind == symbol::guess ||
            (written.kind == symbol::fixed && is_same_value(written.operand, compared.operand, context)));
  };
  return llvm::all_of(rounds, fits) && below.kind != above.kind;
}

std::optional<atomic_loop> with_guess(const clang::Stmt &code, const clang::VarDecl &guess, const variable_set &outer,
                                      const variable_set &varying, const clang::ASTContext &context) {
  atomic_loop loop;
  std::vector<round> rounds;
  for (const int order : {-1, 0, 1}) {
    round &last = rounds.emplace_back(varying, guess, order, true, context);
    round failed(varying, guess, order, false, context);
    last.run(code);
    failed.run(code);
    const bool repeats = !failed.leaves && failed.values[&guess].kind == symbol::found;
    if (!last.is_understood || !failed.is_understood || !last.leaves || (last.swap != nullptr && !repeats) ||
        (last.swap != nullptr && loop.swap != nullptr && last.swap != loop.swap))
      return std::nullopt;
    if (last.swap != nullptr)
      loop.swap = last.swap;
    else
      loop.trusted = &guess;
  }
  if (loop.swap == nullptr || !name_operation(rounds, loop, context))
    return std::nullopt;
  const auto *method = dyn_cast<clang::CXXMemberCallExpr>(loop.swap);
  loop.target = method != nullptr ? method->getImplicitObjectArgument() : loop.swap->getArg(0);
  for (const clang::VarDecl *each : outer)
    loop.changed.emplace_back(
        each, llvm::all_of(rounds, [&](const round &one) { return one.values.lookup(each).kind == symbol::guess; }));
  return loop;
}

} // namespace

const Expr *bits_of(const Expr *value, const clang::ASTContext &context) {
  for (;;) {
    value = value->IgnoreParens();
    const Expr *inner = nullptr;
    if (const auto *full = dyn_cast<clang::FullExpr>(value))
      inner = full->getSubExpr();
    else if (const auto *temporary = dyn_cast<clang::MaterializeTemporaryExpr>(value))
      inner = temporary->getSubExpr();
    else if (library_name(value) == "bit_cast")
      inner = llvm::cast<clang::CallExpr>(value)->getArg(0);
    else if (const auto *cast = dyn_cast<clang::CastExpr>(value);
             cast != nullptr && llvm::is_contained({clang::CK_LValueToRValue, clang::CK_NoOp, clang::CK_IntegralCast,
                                                    clang::CK_LValueToRValueBitCast},
                                                   cast->getCastKind()))
      inner = cast->getSubExpr();
    if (inner == nullptr || !inner->getType()->isArithmeticType() || !value->getType()->isArithmeticType() ||
        context.getTypeSize(inner->getType()) != context.getTypeSize(value->getType()))
      return value;
    value = inner;
  }
}

bool is_same_value(const Expr *one, const Expr *other, const clang::ASTContext &context) {
  llvm::FoldingSetNodeID first, second;
  bits_of(one, context)->Profile(first, context, true);
  bits_of(other, context)->Profile(second, context, true);
  return first == second;
}

std::optional<atomic_loop> as_atomic_loop(const clang::Stmt &loop, const clang::ASTContext &context) {
  variable_set outer, varying;
  find_changed(&loop, outer, varying);
  varying.insert_range(outer);
  constexpr std::size_t most_variables = 4;
  if (outer.size() <= most_variables)
    for (const clang::VarDecl *guess : outer)
      if (std::optional<atomic_loop> found = with_guess(loop, *guess, outer, varying, context))
        return found;
  return std::nullopt;
}

} // namespace sheath::rewrite::restricting
