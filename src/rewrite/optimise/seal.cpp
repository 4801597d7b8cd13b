// `sheath::seal()` goes before the commands after which nothing can make the runtime allocate.
#include "rewrite/optimise/allocating.hpp"
#include "rewrite/optimise/expressions.hpp"
#include "rewrite/optimise/passes.hpp"
#include "rewrite/optimise/statements.hpp"
#include "rewrite/portable_header.hpp"

namespace sheath::rewrite::optimise {
namespace {

/// A statement that runs at most once.
struct seal_place {
  statement code{};
  const clang::FunctionDecl *function = nullptr;
};

/// The calls that lead to a step, from `main`'s on, for as long as each is the only run of a function in `main`'s file.
/// A function of another file could be linked with another `main`.
std::vector<const step *> single_calls(const survey &program, const step &inner) {
  std::vector<const step *> calls;
  for (const step *at = inner.parent; at != nullptr; at = at->parent)
    if (at->kind == action::call)
      calls.insert(calls.begin(), at);
  const auto is_unfit = [&](const step *call) {
    const auto is_twin = [&](const step *each) {
      return each->kind == action::call && each != call && each->callee->getLocation() == call->callee->getLocation() &&
             &each->callee->getASTContext() == &call->callee->getASTContext();
    };
    return !calls.front()->callee->isMain() ||
           &call->callee->getASTContext() != &calls.front()->callee->getASTContext() ||
           llvm::isa<clang::CXXMethodDecl>(call->callee) || call->callee->isConstexpr() ||
           host::loop_around(*call) != nullptr || llvm::any_of(program.steps(), is_twin);
  };
  calls.erase(llvm::find_if(calls, is_unfit), calls.end());
  return calls;
}

/// The statements of a call's function that hold a step and are in no loop, outermost first.
std::vector<statement> statements_around(const survey &program, const step &inner, const step &call) {
  const clang::FunctionDecl &function = *call.callee;
  const step *own = &inner;
  while (own != &call && (own->function != &function || own->node == nullptr))
    own = own->parent;
  std::vector<statement> found;
  for (const clang::Stmt *node = own != &call ? own->node : nullptr; node != nullptr;
       node = program.parent_of(*node, function)) {
    if (is_loop(*node) || llvm::isa<clang::Expr>(node))
      found.clear();
    const auto *block = llvm::dyn_cast_or_null<clang::CompoundStmt>(program.parent_of(*node, function));
    if (const auto whole = block != nullptr ? as_statement(program, *node, function) : std::nullopt)
      found.insert(found.begin(), *whole);
  }
  return found;
}

/// False for a step of a call that is in none of its statements, as that of a default argument is.
bool is_placed(const survey &program, const step &at, const step &call) {
  const auto *body = llvm::dyn_cast<clang::CompoundStmt>(call.callee->getBody());
  return !host::is_within(at, call) || (body != nullptr && position_of(program, at, *body, *call.callee));
}

std::optional<seal_place> place_before(const survey &program, const step &command, const step *allocation) {
  for (const step *call : single_calls(program, command)) {
    for (const statement &each : statements_around(program, command, *call)) {
      const auto *first = llvm::find_if(program.steps().drop_front(call->index + 1), [&](const step *at) {
        return at == &command || position_of(program, *at, *each.block, *call->callee) == each.position();
      });
      const bool follows =
          allocation == nullptr || (allocation->index < (*first)->index && is_placed(program, *allocation, *call));
      if (follows && program.is_source(each.where.file) && !program.is_unfollowed(each.where) &&
          !each.where.file.ends_with(".c") && has_default_queue(program, (*first)->index, command))
        return seal_place{each, call->callee};
    }
  }
  return std::nullopt;
}

/// The first step of a kind that is neither before an allocation nor in a loop with one.
const step *first_after(const survey &program, const step *allocation, action kind) {
  const step *outermost = allocation;
  for (const step *at = allocation; at != nullptr; at = at->parent)
    outermost = at->kind == action::loop ? at : outermost;
  for (const step *each : program.steps())
    if (each->kind == kind &&
        (outermost == nullptr || (each->index > outermost->index && !host::is_within(*each, *outermost))))
      return each;
  return nullptr;
}

/// Sealing takes a millisecond, so it goes before a clock that would time it, where it can.
std::optional<seal_place> place_after(const survey &program, const step *allocation) {
  const step *launch = first_after(program, allocation, action::launch);
  if (launch == nullptr)
    return std::nullopt;
  const step *clock = first_after(program, allocation, action::clock);
  const auto earlier =
      clock != nullptr && clock->index < launch->index ? place_before(program, *clock, allocation) : std::nullopt;
  return earlier ? earlier : place_before(program, *launch, allocation);
}

bool has_namespace(const clang::FunctionDecl &function, llvm::StringRef name) {
  clang::ASTContext &context = function.getASTContext();
  return !context.getTranslationUnitDecl()->lookup(&context.Idents.get(name)).empty();
}

/// A file without SYCL gets only a declaration: the header's includes could change which overloads it calls.
bool declare(const survey &program, const seal_place &place, const std::string &reason, changes &wanted) {
  if (has_namespace(*place.function, "sycl"))
    return true;
  const auto above = place_above(program, *place.function);
  if (!above || above->file != place.code.where.file || has_namespace(*place.function, "sheath") ||
      !place.function->getLexicalDeclContext()->isTranslationUnit() ||
      !program.files().files.contains(absolute_path(portable_header_name, program.files().root)))
    return false;
  wanted.edits.push_back({*above, {"namespace sheath {\nvoid seal() noexcept;\n}\n\n"}, reason});
  return true;
}

void explain(changes &wanted, report::location where, llvm::StringRef why) {
  wanted.findings.push_back(
      {"optimise.seal", report::severity::note, ("the runtime is not sealed: " + why).str(), std::move(where)});
}

} // namespace

void seal_runtime(survey &program, changes &wanted) {
  if (!program.model().has_main || program.count_of("seal") != 0)
    return;
  if (auto where = untimed_allocation(program))
    return explain(wanted, std::move(*where), "code that is not followed may allocate");
  const step *allocation = last_allocation(program);
  const auto place = place_after(program, allocation);
  const std::string reason = "the runtime is sealed here: nothing later makes it allocate or start a thread";
  if (place && declare(program, *place, reason, wanted))
    program.change(wanted, "seal", insert_before(program, place->code, {"sheath::seal();"}, reason));
  else if (allocation != nullptr)
    explain(wanted, host::location_of(*allocation), "no place that runs once lies between this and a later kernel");
}

} // namespace sheath::rewrite::optimise
