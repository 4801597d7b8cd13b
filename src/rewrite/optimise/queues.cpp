#include "rewrite/optimise/queues.hpp"

#include "rewrite/optimise/expressions.hpp"
#include "rewrite/optimise/statements.hpp"

namespace sheath::rewrite::optimise {
namespace {

/// Whether the expression that makes an object is, or lies in, something that `found` accepts.
bool is_made_in(const survey &program, const host::object &made, llvm::function_ref<bool(const clang::Stmt &)> found) {
  for (const clang::Stmt *node = made.made_by; node != nullptr; node = program.parent_of(*node, *made.function))
    if (found(*node))
      return true;
  return false;
}

bool declares_static(const clang::Stmt &code) {
  const auto *declaration = llvm::dyn_cast<clang::DeclStmt>(&code);
  const auto *variable = declaration == nullptr ? nullptr : llvm::dyn_cast<clang::VarDecl>(*declaration->decl_begin());
  return variable != nullptr && variable->isStaticLocal();
}

/// Whether the steps show each time that a queue is replaced by a new one.
bool has_plain_life(const survey &program, const host::object &queue) {
  if (is_made_once(program, queue))
    return true;
  return !is_made_in(program, queue, is_loop) && llvm::any_of(program.steps(), [&](const step *each) {
    return each->kind == action::call && each->callee == queue.function;
  });
}

/// Whether a command group does nothing but declare local memory and give its one command.
bool is_plain_group(const clang::CallExpr &submit, const step &command) {
  const auto *group = submit.getNumArgs() == 1 ? llvm::dyn_cast<clang::LambdaExpr>(bare(submit.getArg(0))) : nullptr;
  if (group == nullptr || !is_pure(group))
    return false;
  return llvm::all_of(group->getCompoundStmtBody()->body(), [&](const clang::Stmt *each) {
    if (const auto *declaration = llvm::dyn_cast<clang::DeclStmt>(each))
      return llvm::all_of(declaration->children(), is_pure);
    const auto *expression = llvm::dyn_cast<clang::Expr>(each);
    return expression != nullptr && bare(expression) == command.node &&
           llvm::all_of(llvm::cast<clang::CallExpr>(command.node)->arguments(), is_pure);
  });
}

} // namespace

bool is_made_once(const survey &program, const host::object &queue) {
  return queue.function == nullptr || queue.made_by == nullptr || is_made_in(program, queue, declares_static) ||
         (queue.function->isMain() && !is_made_in(program, queue, is_loop));
}

const host::object *queue_of(const survey &program, const step &at) {
  const host::target *place = at.queue.only();
  return place != nullptr && !place->base->many && has_plain_life(program, *place->base) ? place->base : nullptr;
}

bool has_one_queue(const survey &program) {
  const host::object *only = nullptr;
  for (const step *each : program.steps()) {
    if ((!host::is_command(*each) && each->kind != action::marker) || each->blocking)
      continue;
    const host::object *queue = queue_of(program, *each);
    if (queue == nullptr || !queue->in_order || (only != nullptr && queue != only))
      return false;
    only = queue;
  }
  return true;
}

std::optional<std::string> queue_expression(const survey &program, const site &command) {
  const bool is_portable = portable_callee(command.first()) == "copy_async";
  const clang::Expr *given = is_portable ? command.call().getArg(3) : object_of(command.call());
  if (is_portable && given->isDefaultArgument())
    return "sheath::default_queue()";
  const auto where = given == nullptr ? std::nullopt : span_of(given->getSourceRange(), command.context());
  if (!where || *where == command.where || !is_pure(given) || llvm::isa<clang::CXXThisExpr>(bare(given)))
    return std::nullopt;
  if (is_portable)
    return "sheath::queue_of(" + program.text(*where) + ")";
  return given->getType()->isPointerType() ? "(*" + program.text(*where) + ")" : program.text(*where);
}

std::optional<edit> drop_command(const survey &program, const site &command, std::string reason) {
  const auto queue = queue_expression(program, command);
  const bool is_plain = command.first().submit != nullptr ? is_plain_group(command.call(), command.first())
                                                          : llvm::all_of(command.call().arguments(), is_pure);
  if (!queue || !is_plain || !command.first().after.empty())
    return std::nullopt;
  if (wait_on(program, command) != nullptr)
    return edit{command.where, {*queue}, std::move(reason)};
  if (!is_discarded(program, command.call(), *command.function))
    return std::nullopt;
  if (has_one_queue(program) && portable_callee(command.first()).empty())
    return removal_of(program, command.call(), *command.function, std::move(reason));
  return edit{command.where, {*queue + ".wait()"}, std::move(reason)};
}

} // namespace sheath::rewrite::optimise
