#include "rules/syntax/treatment.hpp"

#include "rules/syntax/library.hpp"

namespace sheath::rules {
namespace {

using llvm::dyn_cast;
using llvm::isa;

const clang::ValueDecl *named_by(const clang::Stmt &node) {
  if (const auto *member = dyn_cast<clang::MemberExpr>(&node))
    return member->getMemberDecl();
  const auto *name = dyn_cast<clang::DeclRefExpr>(&node);
  return name == nullptr ? nullptr : llvm::cast<clang::ValueDecl>(name->getDecl()->getCanonicalDecl());
}

bool is_same_place(const clang::Expr &one, const clang::Stmt &other) {
  if (one.getStmtClass() != other.getStmtClass())
    return false;
  if (named_by(one) != nullptr)
    return named_by(one) == named_by(other);
  const auto *first = dyn_cast<clang::UnaryOperator>(&one), *second = dyn_cast<clang::UnaryOperator>(&other);
  return first != nullptr ? first->getOpcode() == second->getOpcode() &&
                                clang::Expr::isSameComparisonOperand(first->getSubExpr(), second->getSubExpr())
                          : clang::Expr::isSameComparisonOperand(&one, llvm::cast<clang::Expr>(&other));
}

const clang::Expr *condition_of(const clang::Stmt &node) {
  if (const auto *choice = dyn_cast<clang::IfStmt>(&node))
    return choice->getCond();
  if (const auto *choice = dyn_cast<clang::SwitchStmt>(&node))
    return choice->getCond();
  if (const auto *loop = dyn_cast<clang::WhileStmt>(&node))
    return loop->getCond();
  const auto *choice = dyn_cast<clang::ConditionalOperator>(&node);
  return choice == nullptr ? nullptr : choice->getCond();
}

class follower {
public:
  explicit follower(const code &program, bool enters_library = true)
      : program_(program), enters_library_(enters_library) {}

  treatment follow(const clang::Stmt &value, const routine &in) {
    const clang::Stmt *user = program_.parent_of(value);
    if (!seen_.insert(&value).second || seen_.size() > most_nodes)
      return treatment::dropped;
    if (user == nullptr)
      return follow_initialiser(value, in);
    if (condition_of(*user) == &value)
      return follow_test(value, *user, in);
    if (const auto *operation = dyn_cast<clang::BinaryOperator>(user))
      return follow_operand(value, *operation, in);
    if (const auto *assignment = dyn_cast<clang::CXXOperatorCallExpr>(user);
        assignment != nullptr && assignment->isAssignmentOp() && assignment->getArg(1) == &value)
      return follow_stored(*assignment->getArg(0)->IgnoreParenCasts(), *user, in);
    if (const auto *call = dyn_cast<clang::CallExpr>(user))
      return follow_argument(value, *call);
    if (isa<clang::ReturnStmt>(user))
      return follow_result(in);
    if (const auto *declaration = dyn_cast<clang::DeclStmt>(user))
      for (const clang::Decl *each : declaration->decls())
        if (const auto *variable = dyn_cast<clang::VarDecl>(each); variable != nullptr && variable->getInit() == &value)
          return follow_variable(*variable, &in);
    return passes_on(*user) ? follow(*user, in) : treatment::dropped;
  }

private:
  static constexpr std::size_t most_nodes = 2000;

  static bool passes_on(const clang::Stmt &user) {
    if (const auto *cast = dyn_cast<clang::CastExpr>(&user))
      return cast->getCastKind() != clang::CK_ToVoid;
    if (const auto *operation = dyn_cast<clang::UnaryOperator>(&user))
      return operation->getOpcode() == clang::UO_LNot;
    if (const auto *member = dyn_cast<clang::MemberExpr>(&user))
      return !member->isArrow();
    return isa<clang::ParenExpr, clang::FullExpr, clang::MaterializeTemporaryExpr, clang::CXXBindTemporaryExpr,
               clang::InitListExpr, clang::CXXParenListInitExpr, clang::CXXConstructExpr, clang::ConditionalOperator,
               clang::CXXDefaultInitExpr>(user);
  }

  bool can_leave(const clang::Stmt *code) const {
    if (code == nullptr || isa<clang::LambdaExpr>(code))
      return false;
    return isa<clang::ReturnStmt, clang::GotoStmt>(code) || is_fatal(*code) ||
           code::reaches(program_.routine_of(callee_of(*code)), is_fatal) ||
           llvm::any_of(code->children(), [&](const clang::Stmt *each) { return can_leave(each); });
  }

  treatment follow_test(const clang::Stmt &value, const clang::Stmt &test, const routine &in) {
    if (llvm::any_of(test.children(), [&](const clang::Stmt *each) { return each != &value && can_leave(each); }))
      return treatment::handled;
    return std::max(treatment::tested, isa<clang::Expr>(test) ? follow(test, in) : treatment::tested);
  }

  treatment follow_operand(const clang::Stmt &value, const clang::BinaryOperator &operation, const routine &in) {
    const bool is_left = operation.getLHS() == &value;
    if (operation.isAssignmentOp() && !is_left)
      return std::max(follow_stored(*operation.getLHS()->IgnoreParenCasts(), operation, in), follow(operation, in));
    if (operation.isLogicalOp() && is_left && can_leave(operation.getRHS()))
      return treatment::handled;
    const bool passes = operation.isComparisonOp() || operation.isLogicalOp() || operation.isBitwiseOp() ||
                        (operation.isCommaOp() && !is_left);
    return passes ? follow(operation, in) : treatment::dropped;
  }

  treatment follow_argument(const clang::Stmt &value, const clang::CallExpr &call) {
    if (call.getBuiltinCallee() == clang::Builtin::BI__builtin_expect)
      return treatment::handled;
    if (!enters_library_ && !name_in("sheath", call.getDirectCallee()).empty())
      return treatment::dropped;
    const routine *callee = program_.routine_of(call.getDirectCallee());
    const unsigned skipped =
        isa<clang::CXXOperatorCallExpr>(call) && llvm::isa_and_present<clang::CXXMethodDecl>(call.getDirectCallee())
            ? 1
            : 0;
    for (unsigned index = skipped; callee != nullptr && index < call.getNumArgs(); ++index)
      if (call.getArg(index) == &value && index - skipped < callee->function->getNumParams())
        return follow_variable(*callee->function->getParamDecl(index - skipped), callee);
    return treatment::dropped;
  }

  /// Each caller must take care. One outside the program is trusted to.
  treatment follow_result(const routine &in) {
    treatment least = treatment::handled;
    for (const routine &caller : program_.routines())
      for (const auto &[call, callee] : caller.calls)
        if (callee == &in && isa<clang::CallExpr>(call) && !seen_.contains(call))
          least = std::min(least, follower(*this).follow(*call, caller));
    return least;
  }

  treatment follow_initialiser(const clang::Stmt &value, const routine &in) {
    if (const auto *global = dyn_cast<clang::VarDecl>(in.declaration))
      return follow_variable(*global, nullptr);
    if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(in.declaration))
      for (const clang::CXXCtorInitializer *each : constructor->inits())
        if (each->getInit() == &value && each->getMember() != nullptr)
          return follow_variable(*each->getMember(), nullptr);
    return treatment::dropped;
  }

  treatment follow_variable(const clang::ValueDecl &variable, const routine *only) {
    const auto is_use = [&](const clang::Stmt &node) { return named_by(node) == variable.getCanonicalDecl(); };
    if (only != nullptr)
      return follow_uses(is_use, *only, nullptr);
    treatment best = treatment::dropped;
    for (const routine &each : program_.routines())
      best = std::max(best, follow_uses(is_use, each, nullptr));
    return best;
  }

  treatment follow_stored(const clang::Expr &place, const clang::Stmt &store, const routine &in) {
    const clang::ValueDecl *name = named_by(place);
    const auto *variable = llvm::dyn_cast_if_present<clang::VarDecl>(name);
    if (name != nullptr && (variable == nullptr || variable->hasGlobalStorage()))
      return follow_variable(*name, nullptr);
    return follow_uses([&](const clang::Stmt &node) { return is_same_place(place, node); }, in, &store);
  }

  /// The uses after `store`, if there is one, up to a statement of the same block that overwrites the place.
  treatment follow_uses(llvm::function_ref<bool(const clang::Stmt &)> is_use, const routine &in,
                        const clang::Stmt *store) {
    treatment best = treatment::dropped;
    auto node = store == nullptr ? in.nodes.begin() : llvm::find(in.nodes, store) + 1;
    for (; node < in.nodes.end() && best != treatment::handled; ++node) {
      const auto *next = dyn_cast<clang::BinaryOperator>(*node);
      if (store != nullptr && next != nullptr && next->getOpcode() == clang::BO_Assign && is_use(*next->getLHS()) &&
          program_.parent_of(*next) == program_.parent_of(*store) &&
          isa<clang::CompoundStmt>(program_.parent_of(*next)))
        break;
      if (is_use(**node))
        best = std::max(best, follow(**node, in));
    }
    return best;
  }

  const code &program_;
  bool enters_library_;
  llvm::DenseSet<const clang::Stmt *> seen_;
};

} // namespace

treatment treatment_of(const code &program, const clang::CallExpr &call, const routine &in) {
  treatment best = follower(program).follow(call, in);
  const allocator kind = allocator_of(call.getDirectCallee());
  if (best == treatment::handled || reads_last_error(call.getDirectCallee()) || kind == allocator::pointer ||
      kind == allocator::buffer)
    return best;
  const auto start = llvm::find(in.nodes, &call);
  auto end = in.nodes.end();
  if (kind != allocator::none) { // the test must come no later than the memory's first use
    const clang::Expr *target = call.getArg(0)->IgnoreParenCasts();
    if (const auto *address = dyn_cast<clang::UnaryOperator>(target);
        address && address->getOpcode() == clang::UO_AddrOf)
      target = address->getSubExpr()->IgnoreParens();
    end = std::find_if(start, end,
                       [&](const clang::Stmt *node) { return node != target && is_same_place(*target, *node); });
    if (end != in.nodes.end())
      best = std::max(best, follower(program, false).follow(**end, in));
  }
  const auto reader =
      std::find_if(start, end, [](const clang::Stmt *node) { return reads_last_error(callee_of(*node)); });
  return reader == end ? best : std::max(best, follower(program).follow(**reader, in));
}

bool is_fatal(const clang::Stmt &node) {
  return isa<clang::CXXThrowExpr>(node) || (callee_of(node) != nullptr && callee_of(node)->isNoReturn());
}

bool reads_last_error(const clang::FunctionDecl *function) {
  return global_name(function).ends_with("LastError") || name_in("sheath", function).ends_with("_last_error");
}

bool asks_for_last_error(const code &program) {
  return llvm::any_of(program.all<clang::CallExpr>(), [&](const site<clang::CallExpr> &call) {
    return reads_last_error(call->getDirectCallee()) &&
           treatment_of(program, *call.node, *call.in) == treatment::handled;
  });
}

} // namespace sheath::rules
