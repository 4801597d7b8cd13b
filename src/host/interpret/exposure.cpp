// What the model does not follow: unknown code, and the objects and functions that it can reach.
#include "host/interpret/interpreter.hpp"

#include <clang/AST/Attr.h>
#include <clang/Lex/Lexer.h>

namespace sheath::host {
namespace {

/// The source text of a short expression, on one line.
std::string text_of(const clang::Stmt *node, const clang::ASTContext &context) {
  constexpr std::size_t longest = 48;
  const llvm::StringRef text =
      node == nullptr ? ""
                      : clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(node->getSourceRange()),
                                                    context.getSourceManager(), context.getLangOpts());
  if (text == ":") // of a loop over a range
    return "element";
  const bool is_plain = llvm::all_of(text, [](char each) { return llvm::isPrint(each); });
  return text.empty() || text.size() > longest || !is_plain ? "a computed value" : text.str();
}

/// SYCL's calls have models of their own.
bool is_other_library(const clang::FunctionDecl &function) {
  return is_system(function) && library_of(function) != "sycl" && library_of(function) != "sheath";
}

} // namespace

void interpreter::expose(const pointer &address, const clang::Stmt *node) {
  for (const target &each : address.targets) {
    object &base = model_.objects[each.base->id];
    if (!base.exposed) {
      base.exposed = true;
      base.exposed_at = node;
      ++exposures_;
      if (base.kind == storage::function)
        unfollow(*base.function, node);
      for (const bool earlier : {false, true})
        if (const contents *bytes = now_.find({&base, earlier}))
          expose(bytes->pointers_in({}), node);
    }
  }
}

/// From then on, any pointer that is loaded may have been put together from these bytes.
void interpreter::expose_as_bytes(const pointer &address, const clang::Stmt *node) {
  const auto is_text = [&](const target &each) { return each.base == some_text().only()->base; }; // it points to itself
  if (llvm::all_of(address.targets, is_text))
    return;
  expose(address, node);
  exposures_ += std::exchange(has_pointers_as_bytes_, true) ? 0 : 1;
}

void interpreter::unfollow(const clang::FunctionDecl &function, const clang::Stmt *node) {
  for (llvm::SmallVector<const clang::FunctionDecl *> work{defined_.of(function)}; !work.empty();) {
    const clang::FunctionDecl *next = work.pop_back_val();
    if (next == nullptr || is_system(*next) || library_of(*next) == "sheath" || !model_.unfollowed.insert(next).second)
      continue;
    const mentions &named = defined_.mentioned_by(*next);
    llvm::append_range(work, named.functions);
    for (const clang::VarDecl *each : named.globals)
      if (!is_system(*each))
        expose(global(*each), node);
  }
}

/// The user's functions that a template of a library finds by its arguments' types, such as an `operator<` or a
/// `push_back`. Lambdas are left to the caller.
llvm::ArrayRef<const clang::FunctionDecl *> interpreter::found_by(const clang::FunctionDecl &library_function) {
  const auto [known, is_new] = found_.try_emplace(&library_function);
  llvm::SetVector<const clang::FunctionDecl *> reached;
  if (is_new && is_other_library(library_function) && defined_.of(library_function) != nullptr)
    reached.insert(defined_.of(library_function));
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const clang::FunctionDecl &each = *reached[next];
    const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&each);
    if (is_other_library(each) || (each.isDefaulted() && defined_.mentioned_by(each).globals.empty()))
      reached.insert_range(defined_.mentioned_by(each).functions);
    else if (!is_system(each) && library_of(each) != "sheath" &&
             (method == nullptr || !method->getParent()->isLambda()))
      known->second.push_back(&each);
  }
  return known->second;
}

void interpreter::run_unknown_code(const clang::Stmt *node, const clang::FunctionDecl *callee) {
  emit(action::unknown, node).callee = callee;
  forget_aliases({.unknown = true});
}

void interpreter::expose_operands(const invocation &call) {
  if (call.self)
    expose(*call.self, call.node);
  if (call.callee != nullptr)
    for (const clang::FunctionDecl *each : found_by(*call.callee))
      unfollow(*each, call.node);
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call.callee);
  if (method != nullptr && method->isInstance() && is_system(*method))
    for (const clang::FunctionDecl *member : callable_members(method->getThisType()))
      unfollow(*member, call.node);
  for (const auto [index, each] : llvm::enumerate(call.arguments)) {
    if (!each.address)
      continue;
    const clang::QualType type = call.type_of(index);
    expose(*each.address, call.node);
    if (!type.isNull() && (call.callee == nullptr || is_system(*call.callee)))
      for (const clang::FunctionDecl *member : callable_members(type))
        unfollow(*member, call.node);
  }
}

value interpreter::call_unknown(const invocation &call) {
  // The user's other files can name what this one exports. What nothing here calls is taken to be there for them.
  const bool is_users = call.callee == nullptr || (!is_system(*call.callee) && defined_.of(*call.callee) == nullptr);
  if (is_users && model_.has_main && !std::exchange(met_foreign_code_, true)) {
    for (const clang::VarDecl *each : defined_.globals)
      if (const pointer address = global(*each); address.only()->base->exported)
        expose(address, call.node);
    llvm::DenseSet<const clang::FunctionDecl *> called;
    for (const clang::FunctionDecl *each : defined_.functions)
      called.insert_range(defined_.mentioned_by(*each).functions);
    for (const clang::FunctionDecl *each : defined_.exported)
      if (!called.contains(each))
        unfollow(*each, call.node);
  }
  expose_operands(call);
  expose(call.result, call.node);
  run_unknown_code(call.node, call.callee);
  const auto *expression = llvm::dyn_cast_or_null<clang::Expr>(call.node);
  if (!call.result.is_null())
    return {.address = call.result};
  if (expression == nullptr || expression->isGLValue())
    return {.address = pointer{.unknown = true}};
  return unknown_value(expression->getType(), expression, origin::opaque, call.arguments);
}

value interpreter::unknown_value(clang::QualType type, const clang::Stmt *node, origin source,
                                 llvm::ArrayRef<value> computed_from) {
  const auto number = type_for(type);
  if (!number)
    return type->isVoidType() ? value{} : value{.address = pointer{.maybe_null = true, .unknown = true}};
  llvm::SmallVector<const term *> operands;
  for (const value &each : computed_from)
    if (each.number != nullptr && each.number->newest_symbol != 0)
      operands.push_back(each.number);
  std::string name = text_of(node, context());
  // The same words, such as `atoi(argv[1])`, may well give the same number again.
  if (source == origin::input && inputs_.try_emplace(name, node).first->second != node)
    source = origin::opaque;
  return {terms_.symbol(std::move(name), *number, source, operands)};
}

} // namespace sheath::host
