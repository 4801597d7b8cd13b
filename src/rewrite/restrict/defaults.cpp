// What SYCL would leave to a default is stated: a sub-group's size, an atomic's order and scope, a queue's device.
#include "host/launch_syntax.hpp"
#include "rewrite/restrict/steps.hpp"

namespace sheath::rewrite::restricting {
namespace {

bool uses_sub_groups(const clang::Stmt *code, llvm::DenseSet<const clang::FunctionDecl *> &seen) {
  if (code == nullptr)
    return false;
  const auto *call = llvm::dyn_cast<clang::CallExpr>(code);
  const clang::FunctionDecl *callee = call == nullptr ? nullptr : call->getDirectCallee();
  const bool is_new = callee != nullptr && seen.insert(callee).second &&
                      !callee->getASTContext().getSourceManager().isInSystemHeader(callee->getLocation());
  return host::is_sub_group_use(*code) || (is_new && uses_sub_groups(callee->getBody(), seen)) ||
         llvm::any_of(code->children(), [&](const clang::Stmt *each) { return uses_sub_groups(each, seen); });
}

class default_visitor : public clang::DynamicRecursiveASTVisitor {
public:
  default_visitor(const parsed_program &parsed, const clang::ASTUnit &unit, changes &all)
      : parsed_(parsed), unit_(unit), context_(unit.getASTContext()), all_(all) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitCXXMemberCallExpr(clang::CXXMemberCallExpr *call) override {
    for (const clang::FunctionDecl *each : host::call_operators_of(host::launched_by(*call)))
      if (llvm::DenseSet<const clang::FunctionDecl *> seen; each->isDefined() && uses_sub_groups(each->getBody(), seen))
        declare_sub_group_size(llvm::cast<clang::CXXMethodDecl>(*each->getDefinition()));
    if (const clang::Expr *object = call->getImplicitObjectArgument())
      state_order(*object->IgnoreImplicit());
    return true;
  }

  bool VisitCXXConstructExpr(clang::CXXConstructExpr *made) override {
    for (const clang::Expr *each : made->arguments())
      if (host::is_on_default_device(*made) && !each->isDefaultArgument() && host::is_default_choice(each))
        if (const std::optional<span> selector = own_span(each->getSourceRange()))
          all_.edits.push_back({*selector, {"sheath::chosen_device()"}, "the program chooses its device in one place"});
    return true;
  }

private:
  std::optional<span> own_span(clang::SourceRange range) const {
    const std::optional<span> text = span_of(range, context_);
    return text && parsed_.program.files.contains(text->file) ? text : std::nullopt;
  }

  void declare_sub_group_size(const clang::CXXMethodDecl &kernel) {
    const std::optional<span> body = own_span(kernel.getBody()->getBeginLoc());
    if (!body || kernel.isOutOfLine() || host::declares_sub_group_size(kernel, unit_.getPreprocessor()))
      return;
    const token_list &tokens = parsed_.tokens(body->file);
    const std::size_t brace = tokens.at(body->begin);
    if (tokens[brace - 1] == ")" || tokens[brace - 1] == "const" || tokens[brace - 1] == "]")
      all_.edits.push_back(
          {body->front(), {"[[sycl::reqd_sub_group_size(32)]] "}, "a kernel declares the size of its sub-groups"});
  }

  /// `sycl::atomic<T>(pointer).fetch_add(1)` is relaxed, in the scope of the device.
  void state_order(const clang::Expr &object) {
    const auto *cast = llvm::dyn_cast<clang::CXXFunctionalCastExpr>(&object);
    const auto *made =
        llvm::dyn_cast<clang::CXXConstructExpr>(cast != nullptr ? cast->getSubExpr()->IgnoreImplicit() : &object);
    if (made == nullptr || host::class_in("sycl", made->getType()) != "atomic" || made->getNumArgs() != 1 ||
        made->getConstructor()->isCopyOrMoveConstructor())
      return;
    const std::optional<span> whole = own_span(object.getSourceRange()),
                              pointer = own_span(made->getArg(0)->getSourceRange());
    if (whole && pointer && whole->begin < pointer->begin)
      all_.edits.push_back(
          {*whole, {"sheath::atomic(&*(", *pointer, "))"}, "an atomic states its order and its scope"});
  }

  const parsed_program &parsed_;
  const clang::ASTUnit &unit_;
  const clang::ASTContext &context_;
  changes &all_;
};

} // namespace

void state_defaults(const parsed_program &parsed, changes &all) {
  for (const auto &unit : parsed.all) {
    default_visitor visitor(parsed, *unit, all);
    walk_users_code(visitor, unit->getASTContext());
  }
}

} // namespace sheath::rewrite::restricting
