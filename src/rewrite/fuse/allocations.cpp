#include "rewrite/fuse/allocations.hpp"

#include "rewrite/optimise/expressions.hpp"
#include "rewrite/optimise/statements.hpp"

#include <llvm/ADT/MapVector.h>

namespace sheath::rewrite::fuse {
namespace {

using host::action;
using llvm::dyn_cast;

constexpr llvm::StringLiteral reason = "this buffer has become a private variable of a fused kernel";

/// The variable that `v`, `&v` or `v.ptr` names, or null.
const clang::VarDecl *variable_in(const clang::Expr *code) {
  code = optimise::bare(code);
  if (const auto *address = dyn_cast<clang::UnaryOperator>(code); address && address->getOpcode() == clang::UO_AddrOf)
    code = address->getSubExpr();
  if (const auto *member = dyn_cast<clang::MemberExpr>(code);
      member != nullptr && is_class(member->getBase()->getType(), "sheath", "USMBuffer"))
    code = member->getBase();
  return host::variable_of(code);
}

/// Whether the next thing that the host does after a release is another, which waits.
bool is_followed_by_wait(const host::step *release) {
  if (release->parent == nullptr)
    return false;
  const bool in_body = !release->parent->body.empty() && release->index <= release->parent->body.back().index;
  for (const host::step &next : in_body ? release->parent->body : release->parent->otherwise) {
    if (next.index <= release->index)
      continue;
    if (next.kind == action::release)
      return next.blocking && next.to.start.only() != nullptr && !next.to.start.maybe_null;
    bool only_checks = true;
    host::for_each_step(next, [&](const host::step &each) {
      only_checks &= each.checks_error || optimise::is_on_error_path(each) ||
                     llvm::is_contained({action::call, action::returned, action::landing}, each.kind);
    });
    if (!only_checks)
      return false;
  }
  return false;
}

/// What is left of one variable once its captures are gone.
class remains {
public:
  remains(knowledge &known, const clang::VarDecl &variable)
      : known_(known), variable_(variable), context_(variable.getASTContext()) {}

  void add(const intermediate &buffer, const launch &owner, const capture &captured) {
    objects_.insert_range(buffer.objects);
    if (captured.initialiser) {
      gone_.push_back(*captured.initialiser);
      gone_.push_back(*spelling_of(captured.variable->getLocation(), context_));
    }
    for (const clang::LambdaCapture &each : owner.kernel->explicit_captures())
      if (each.getCapturedVar() == &variable_)
        gone_.push_back(*spelling_of(each.getLocation(), context_));
    for (const clang::DeclRefExpr *use : captured.uses)
      gone_.push_back(*spelling_of(use->getLocation(), context_));
  }

  /// The edits that delete it, or none if it must stay.
  std::vector<edit> deletions() {
    const auto is_own = [&](const host::step &each) {
      return (each.kind == action::allocate || each.kind == action::release) && each.to.start.only() != nullptr &&
             objects_.contains(each.to.start.only()->base);
    };
    const std::vector<site> calls = known_.program.sites(is_own);
    const clang::Expr *initial = variable_.getInit();
    const bool is_made_there =
        initial != nullptr &&
        llvm::is_contained(llvm::map_range(calls, std::mem_fn(&site::node)), optimise::bare(initial));
    const bool can_go = (is_made_there || optimise::is_pure(initial)) && delete_declaration(variable_) &&
                        llvm::all_of(calls, [&](const site &each) { return delete_call(each); }) &&
                        is_gone(variable_) && has_no_other_step(calls);
    if (!can_go)
      return {};
    for (const clang::VarDecl *storage : storages_)
      if (const std::size_t before = edits_.size(); delete_declaration(*storage) && !is_gone(*storage))
        edits_.resize(before);
    return std::move(edits_);
  }

private:
  bool erase(const std::optional<span> &text, pieces replacement = {}) {
    if (text) {
      edits_.push_back({*text, std::move(replacement), reason.str()});
      gone_.push_back(*text);
    }
    return text.has_value();
  }

  /// It must be a declaration of this variable alone.
  bool delete_declaration(const clang::VarDecl &variable) {
    const std::optional<span> text = span_of(variable.getSourceRange(), context_);
    if (!text || !variable.getLocation().isFileID() || variable.isExternallyVisible() ||
        !(variable.isLocalVarDecl() || variable.isFileVarDecl()) || variable.isStaticDataMember())
      return false;
    const token_list &tokens = known_.program.tokens(text->file);
    const token &before = tokens[tokens.at(text->begin) - 1], &after = tokens[tokens.at(text->end)];
    const span type{text->file, text->begin, spelling_of(variable.getLocation(), context_)->begin};
    const bool starts_afresh = llvm::is_contained({";", "{", "}", ""}, before.text) || before.directive != 0;
    return starts_afresh && after == ";" && !llvm::is_contained(known_.tokens(type), ",") &&
           !llvm::is_contained(known_.tokens(type), "{") && erase(span{text->file, text->begin, after.end()});
  }

  bool delete_call(const site &at) {
    if (&at.context() != &context_ || at.call().getNumArgs() == 0 ||
        !llvm::all_of(at.call().arguments(), optimise::is_pure))
      return false;
    for (const clang::Expr *argument : at.call().arguments())
      if (const clang::VarDecl *storage = variable_in(argument);
          storage != nullptr && is_class(context_.getBaseElementType(storage->getType()), "sheath", "kept_storage"))
        storages_.insert(storage);
    if (variable_.hasInit() && optimise::bare(variable_.getInit()) == at.node)
      return true;
    if (const clang::Expr *assignment = assignment_of(at))
      return erase_statement(optimise::as_statement(known_.program, *assignment, *at.function), "");
    if (variable_in(at.call().getArg(0)) != &variable_)
      return false;

    // Later code may rely on the wait that a release implies.
    const bool must_wait = at.first().blocking && !llvm::all_of(at.steps, is_followed_by_wait);
    if (erase_statement(optimise::sole_statement(known_.program, at), must_wait ? "sheath::wait_all();" : ""))
      return true;
    return at.call().getType()->isEnumeralType() &&
           erase(at.where, {must_wait ? "(sheath::wait_all(), sheath::success)" : "sheath::success"});
  }

  bool erase_statement(const std::optional<optimise::statement> &whole, const std::string &replacement) {
    if (!whole)
      return false;
    return erase(whole->where, !replacement.empty()      ? pieces{replacement}
                               : whole->block != nullptr ? pieces{}
                                                         : pieces{"{}"});
  }

  /// The expression `variable = call`, or null.
  const clang::Expr *assignment_of(const site &at) const {
    const clang::Stmt *outer = known_.program.parent_of(at.call(), *at.function);
    while (llvm::isa_and_present<clang::ImplicitCastExpr, clang::MaterializeTemporaryExpr>(outer))
      outer = known_.program.parent_of(*outer, *at.function);
    const auto *assignment = llvm::dyn_cast_or_null<clang::CXXOperatorCallExpr>(outer);
    return assignment != nullptr && assignment->getOperator() == clang::OO_Equal &&
                   host::variable_of(assignment->getArg(0)) == &variable_
               ? assignment
               : nullptr;
  }

  /// Whether every call that allocates or frees one of the objects is among `calls`.
  bool has_no_other_step(llvm::ArrayRef<site> calls) const {
    return llvm::all_of(known_.program.steps(), [&](const host::step *each) {
      const auto is_touched = [&](const host::object *object) { return host::may_touch(each->to, *object); };
      return llvm::none_of(objects_, is_touched) ||
             llvm::any_of(calls, [&](const site &call) { return llvm::is_contained(call.steps, each); });
    });
  }

  /// By its tokens, so that code which is not compiled or never run counts too.
  bool is_gone(const clang::VarDecl &variable) const {
    const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(variable.getParentFunctionOrMethod());
    const std::optional<span> scope =
        function != nullptr ? span_of(function->getSourceRange(), context_) : std::nullopt;
    for (const span &each : known_.mentions_of(variable.getName())) {
      const auto holds = [&](const span &text) {
        return text.file == each.file && text.begin <= each.begin && each.end <= text.end;
      };
      if ((!scope || holds(*scope)) && llvm::none_of(gone_, holds))
        return false;
    }
    return llvm::none_of(references_in(function != nullptr ? function->getBody() : nullptr), [&](const auto *use) {
      return use->getDecl() == &variable && context_.getSourceManager().isMacroBodyExpansion(use->getLocation());
    });
  }

  knowledge &known_;
  const clang::VarDecl &variable_;
  const clang::ASTContext &context_;
  llvm::DenseSet<const host::object *> objects_;
  llvm::SetVector<const clang::VarDecl *> storages_; ///< from which a hoisted allocation borrows
  std::vector<span> gone_;                           ///< text in which a name no longer stands for the variable
  std::vector<edit> edits_;
};

} // namespace

void remove_allocations(knowledge &known, llvm::ArrayRef<intermediate> intermediates, changes &made) {
  llvm::MapVector<const clang::VarDecl *, remains> variables;
  for (const intermediate &buffer : intermediates)
    for (const auto &[owner, captured] : buffer.captures)
      if (const auto *held = captured->initialiser ? variable_in(captured->variable->getInit()) : captured->variable)
        variables.try_emplace(held, known, *held).first->second.add(buffer, *owner, *captured);

  for (auto &[variable, left] : variables) {
    const std::vector<edit> deletions = left.deletions();
    if (deletions.empty())
      continue;
    llvm::append_range(made.edits, deletions);
    made.findings.push_back(known.note(
        "fuse.allocation-removed", "'" + variable->getNameAsString() + "' is no longer allocated: nothing else uses it",
        deletions.front().where));
  }
}

} // namespace sheath::rewrite::fuse
