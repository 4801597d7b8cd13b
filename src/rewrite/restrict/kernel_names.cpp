// Every kernel that is a lambda gets a name.
#include "rewrite/migrate/launch_facts.hpp"
#include "rewrite/restrict/steps.hpp"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

namespace sheath::rewrite::restricting {
namespace {

struct unnamed_launch {
  std::string stem{};
  std::optional<std::string> instance{}; ///< the template parameters that the name must hold; none if it cannot
  bool needs_keyword = false;
};

class unnamed_visitor : public instance_visitor {
public:
  unnamed_visitor(const clang::ASTContext &context, std::map<span, unnamed_launch> &found)
      : context_(context), found_(found) {}

  bool VisitCXXMemberCallExpr(clang::CXXMemberCallExpr *call) override {
    const auto *member = llvm::dyn_cast<clang::MemberExpr>(call->getCallee()->IgnoreParens());
    const auto is_one_of = [](const clang::NamedDecl *declared, llvm::ArrayRef<llvm::StringRef> names) {
      return llvm::any_of(names, [&](llvm::StringRef name) { return is_sycl(declared, name); });
    };
    if (member == nullptr || member->hasExplicitTemplateArgs() || member->getMemberLoc().isMacroID() ||
        !is_one_of(call->getMethodDecl(), {"single_task", "parallel_for", "parallel_for_work_group"}) ||
        functions.empty() || llvm::none_of(call->arguments(), is_lambda))
      return true;
    const unnamed_launch launch = describe();
    if (const std::optional<span> name = span_of(member->getMemberLoc(), context_)) {
      unnamed_launch &known = found_.try_emplace(*name, launch).first->second;
      known.needs_keyword &= !member->hasTemplateKeyword();
      if (known.instance != launch.instance)
        known.instance.reset();
    }
    return true;
  }

private:
  static bool is_lambda(const clang::Expr *value) {
    const clang::CXXRecordDecl *type = value->getType()->getAsCXXRecordDecl();
    return type != nullptr && type->isLambda();
  }

  unnamed_launch describe() const {
    unnamed_launch launch{.stem = "unnamed"};
    llvm::SmallVector<const clang::FunctionDecl *> telling;
    for (const clang::FunctionDecl *each : functions) {
      const clang::FunctionTemplateDecl *generic = each->getPrimaryTemplate();
      const bool is_lambda = clang::isLambdaCallOperator(each);
      launch.needs_keyword |= each->isTemplateInstantiation();
      if (!is_lambda || (generic != nullptr && !llvm::hasSingleElement(generic->specializations())))
        telling.push_back(each);
      if (each->getIdentifier() != nullptr)
        launch.stem = each->getName();
    }
    launch.instance = migrate::instance_of(telling);
    return launch;
  }

  const clang::ASTContext &context_;
  std::map<span, unnamed_launch> &found_;
};

} // namespace

void name_kernels(const parsed_program &parsed, changes &all) {
  std::map<span, unnamed_launch> launches;
  for (const auto &unit : parsed.all) {
    unnamed_visitor visitor(unit->getASTContext(), launches);
    walk_users_code(visitor, unit->getASTContext());
  }
  std::map<std::string, unsigned> counts;
  for (const auto &[place, launch] : launches) {
    if (!launch.instance)
      continue;
    std::string name;
    do {
      const unsigned count = ++counts[launch.stem];
      name = launch.stem + "_kernel" + (count > 1 ? "_" + std::to_string(count) : "");
    } while (parsed.mentions(name));
    name = launch.instance->empty() ? "class " + name : "sheath::instance<class " + name + *launch.instance + ">";
    all.edits.push_back(
        {place, {launch.needs_keyword ? "template " : "", place, "<" + name + ">"}, "every kernel has a name"});
  }
}

} // namespace sheath::rewrite::restricting
