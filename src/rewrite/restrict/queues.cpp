// Every queue is in order, on a device that the program names; and, if asked, a wait follows each kernel.
#include "host/launch_syntax.hpp"
#include "rewrite/restrict/steps.hpp"

#include <clang/AST/ExprCXX.h>

namespace sheath::rewrite::restricting {
namespace {

constexpr const char *reason = "a queue is in order, on an explicitly chosen device";
constexpr const char *in_order = "sycl::property::queue::in_order{}";
constexpr const char *chosen_device = "sheath::chosen_device(), ";

bool has_type(const clang::Expr &value, llvm::StringRef name) {
  return is_sycl(value.getType()->getAsCXXRecordDecl(), name);
}

class queue_visitor : public clang::DynamicRecursiveASTVisitor {
public:
  queue_visitor(const clang::ASTContext &context, changes &all) : context_(context), all_(all) {}

  bool VisitDeclaratorDecl(clang::DeclaratorDecl *declared) override {
    const auto *field = llvm::dyn_cast<clang::FieldDecl>(declared);
    const auto *variable = llvm::dyn_cast<clang::VarDecl>(declared);
    const auto *made = variable == nullptr || !variable->hasInit()
                           ? nullptr
                           : llvm::dyn_cast<clang::CXXConstructExpr>(variable->getInit()->IgnoreImplicit());
    const bool is_bare = field != nullptr ? !field->hasInClassInitializer() && is_left_to_default(*field)
                                          : made != nullptr && made->getSourceRange() == variable->getLocation();
    const std::optional<span> name = span_of(declared->getLocation(), context_);
    if (is_bare && name && is_sycl(declared->getType()->getAsCXXRecordDecl(), "queue")) {
      all_.edits.push_back({name->back(), {std::string("{") + chosen_device + in_order + "}"}, reason});
      done_.insert(made);
    }
    return true;
  }

  bool VisitCXXConstructExpr(clang::CXXConstructExpr *made) override {
    if (!is_sycl(made->getConstructor()->getParent(), "queue") || made->getConstructor()->isCopyOrMoveConstructor() ||
        done_.contains(made))
      return true;
    if (!rewrite(*made))
      all_.findings.push_back(finding_at(made->getLocation(), context_, "restrict.queue", report::severity::note,
                                         "this queue stays as it is; give it a device and the in_order property"));
    return true;
  }

private:
  static bool is_left_to_default(const clang::FieldDecl &field) {
    const auto *record = llvm::dyn_cast<clang::CXXRecordDecl>(field.getParent());
    const auto leaves_it = [&](const clang::CXXConstructorDecl *each) {
      const auto *defined = llvm::cast_if_present<clang::CXXConstructorDecl>(each->getDefinition());
      const auto sets_it = [&](const clang::CXXCtorInitializer *one) {
        return one->isWritten() && one->getMember() == &field;
      };
      return !each->isCopyOrMoveConstructor() && (defined == nullptr || llvm::none_of(defined->inits(), sets_it));
    };
    return record != nullptr && (!record->hasUserDeclaredConstructor() || llvm::any_of(record->ctors(), leaves_it));
  }

  bool rewrite(const clang::CXXConstructExpr &made) {
    const auto written = llvm::ArrayRef(made.getArgs(), made.getNumArgs()).take_until([](const clang::Expr *each) {
      return each->isDefaultArgument();
    });
    const bool has_properties = !written.empty() && has_type(*written.back(), "property_list");
    const bool has_device =
        !written.empty() && !has_type(*written.front(), "property_list") &&
        !made.getConstructor()->getParamDecl(0)->getType().getAsString().ends_with("async_handler &");
    const bool is_ordered = has_properties && host::asks_for_order(written.back());
    if (has_device && is_ordered)
      return true;
    const std::optional<span> brackets = written_span(made.getParenOrBraceRange(), context_);
    if (!brackets || (has_properties && !is_ordered && !add_property(*written.back())))
      return false;
    const span inside{brackets->file, brackets->begin + 1, brackets->end - 1};
    if (written.empty())
      all_.edits.push_back({inside.back(), {std::string(chosen_device) + in_order}, reason});
    if (!written.empty() && !has_device)
      all_.edits.push_back({inside.front(), {chosen_device}, reason});
    if (!written.empty() && !has_properties)
      all_.edits.push_back({inside.back(), {std::string(", ") + in_order}, reason});
    return true;
  }

  bool add_property(const clang::Expr &properties) {
    const auto *list = llvm::dyn_cast<clang::CXXConstructExpr>(properties.IgnoreImplicit());
    const std::optional<span> whole = written_span(properties.getSourceRange(), context_);
    if (list == nullptr || !whole || list->getConstructor()->isCopyOrMoveConstructor())
      return false;
    if (list->getParenOrBraceRange().isInvalid())
      all_.edits.push_back({*whole, {"sycl::property_list{", *whole, std::string(", ") + in_order + "}"}, reason});
    else
      all_.edits.push_back({{whole->file, whole->end - 1, whole->end - 1},
                            {std::string(list->getNumArgs() == 0 ? "" : ", ") + in_order},
                            reason});
    return true;
  }

  const clang::ASTContext &context_;
  changes &all_;
  std::set<const clang::CXXConstructExpr *> done_;
};

bool launches(const clang::Stmt *code) {
  const auto *member = llvm::dyn_cast_if_present<clang::MemberExpr>(code);
  const auto *overloads = llvm::dyn_cast_if_present<clang::UnresolvedMemberExpr>(code);
  const std::string name = member != nullptr      ? member->getMemberNameInfo().getAsString()
                           : overloads != nullptr ? overloads->getMemberName().getAsString()
                                                  : "";
  return name.starts_with("parallel_for") || name == "single_task" ||
         (code != nullptr && llvm::any_of(code->children(), launches));
}

class launch_visitor : public clang::DynamicRecursiveASTVisitor {
public:
  launch_visitor(const parsed_program &parsed, const clang::ASTContext &context, changes &all)
      : parsed_(parsed), context_(context), all_(all) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitCXXMemberCallExpr(clang::CXXMemberCallExpr *call) override {
    if (!is_sycl(call->getRecordDecl(), "queue") || !launches(call))
      return true;
    constexpr const char *why = "the host waits for each kernel";
    const std::optional<span> whole = written_span(call->getSourceRange(), context_);
    if (!whole || !parsed_.program.files.contains(whole->file)) {
      all_.findings.push_back(finding_at(call->getExprLoc(), context_, "restrict.wait", report::severity::refused,
                                         "macros hold parts of this launch, so no wait can follow it; write it out"));
      return true;
    }
    const token_list &tokens = parsed_.tokens(whole->file);
    const auto [first, last] = parsed_.tokens_of(*whole);
    if ((tokens[last + 1] == "." && tokens[last + 2].text.starts_with("wait")) || tokens.matches(first - 2, "waited ("))
      return true;
    all_.edits.push_back(
        {*whole, parsed_.is_statement(*whole) ? pieces{*whole, ".wait()"} : pieces{"sheath::waited(", *whole, ")"},
         why});
    return true;
  }

private:
  const parsed_program &parsed_;
  const clang::ASTContext &context_;
  changes &all_;
};

} // namespace

bool has_pipes(const parsed_program &parsed) {
  struct : instance_visitor {
    bool VisitExpr(clang::Expr *value) override {
      const clang::CXXRecordDecl *type = value->getType().isNull() ? nullptr : value->getType()->getAsCXXRecordDecl();
      return !(found = found || is_sycl(type, "pipe") || is_sycl(type, "static_pipe"));
    }
    bool found = false;
  } search;
  if (parsed.mentions("pipe") || parsed.mentions("static_pipe"))
    for (const auto &unit : parsed.all)
      walk_users_code(search, unit->getASTContext());
  return search.found;
}

void order_queues(const parsed_program &parsed, changes &all) {
  for (const auto &unit : parsed.all) {
    queue_visitor visitor(unit->getASTContext(), all);
    walk_users_code(visitor, unit->getASTContext());
  }
}

void wait_after_kernels(const parsed_program &parsed, changes &all) {
  for (const auto &unit : parsed.all) {
    launch_visitor visitor(parsed, unit->getASTContext(), all);
    walk_users_code(visitor, unit->getASTContext());
  }
}

} // namespace sheath::rewrite::restricting
