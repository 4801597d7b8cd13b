// The calls, submissions and blocks of a source file.
#include "host/syntax.hpp"
#include "rewrite/restrict/buffers/survey.hpp"

#include <clang/Basic/Builtins.h>

namespace sheath::rewrite::restricting::buffers {
namespace {

using llvm::dyn_cast;

class structure_visitor : public instance_visitor {
public:
  explicit structure_visitor(survey &found) : found_(found) {}

  bool VisitCompoundStmt(clang::CompoundStmt *block) override {
    for (const auto [index, each] : llvm::enumerate(block->body()))
      if (const auto *declaration = dyn_cast<clang::DeclStmt>(each))
        for (const clang::Decl *declared : declaration->decls())
          found_.homes[declared] = {block, index};
    return true;
  }

  bool VisitCallExpr(clang::CallExpr *call) override {
    const clang::FunctionDecl *callee = call->getDirectCallee();
    if (callee == nullptr)
      return true;
    called_.insert(call->getCallee()->IgnoreParenImpCasts());
    llvm::ArrayRef<const clang::Expr *> arguments(call->getArgs(), call->getNumArgs());
    const auto *method = dyn_cast<clang::CXXMethodDecl>(callee);
    const auto *on_object = dyn_cast<clang::CXXMemberCallExpr>(call);
    const clang::Expr *object = on_object != nullptr ? on_object->getImplicitObjectArgument() : nullptr;
    if (llvm::isa<clang::CXXOperatorCallExpr>(call) && method != nullptr && !method->isExplicitObjectMemberFunction())
      object = arguments.consume_front();
    // A lambda has the `this` of the function that it is in.
    const bool is_on_this =
        object != nullptr && (llvm::isa<clang::CXXThisExpr>(bare(object)) || method->getParent()->isLambda());
    found_.calls[callee->getCanonicalDecl()].push_back({llvm::to_vector(arguments), is_on_this});

    if (is_sycl(callee, "submit") && object != nullptr)
      found_.queues_of[arguments.front()->getType()->getAsCXXRecordDecl()].push_back(arguments.size() == 1 ? object
                                                                                                           : call);
    if (callee->getOverloadedOperator() == clang::OO_Equal || host::plain_name(callee) == "swap")
      for (const clang::Expr *each :
           llvm::ArrayRef(call->getArgs(), call->getNumArgs()).take_front(method != nullptr ? 1 : 2))
        if (is_sycl(each->getType()->getAsCXXRecordDecl(), "queue"))
          found_.is_unfollowed.insert(named_by(each));
    return true;
  }

  bool VisitCXXConstructExpr(clang::CXXConstructExpr *made) override {
    found_.calls[made->getConstructor()->getCanonicalDecl()].push_back(
        {llvm::to_vector_of<const clang::Expr *>(made->arguments()), false});
    return true;
  }

  bool VisitDeclRefExpr(clang::DeclRefExpr *name) override {
    if (llvm::isa<clang::FunctionDecl>(name->getDecl()) && !called_.contains(name))
      found_.is_unfollowed.insert(name->getDecl()->getCanonicalDecl());
    return true;
  }

private:
  survey &found_;
  llvm::DenseSet<const clang::Expr *> called_;
};

/// A buffer that is moved ends with its new holder, which an array's copy does not.
bool only_passes_on(const clang::CallExpr &call) {
  return llvm::is_contained({clang::Builtin::BIforward, clang::Builtin::BImove, clang::Builtin::BIas_const},
                            call.getBuiltinCallee()) &&
         (call.isLValue() || kind_of(call.getType()) != kind::buffer);
}

} // namespace

const clang::Expr *bare(const clang::Expr *value) {
  for (const clang::Expr *outer = nullptr; value != outer;) {
    outer = value;
    value = value->IgnoreImplicit()->IgnoreParens();
    if (const auto *cast = dyn_cast<clang::CXXFunctionalCastExpr>(value))
      value = cast->getSubExpr();
    else if (const auto *list = dyn_cast<clang::InitListExpr>(value);
             list && list->isSemanticForm() && list->isTransparent())
      value = list->getInit(0);
    else if (const auto *usual = dyn_cast<clang::CXXDefaultInitExpr>(value))
      value = usual->getExpr();
    else if (const auto *call = dyn_cast<clang::CallExpr>(value); call != nullptr && only_passes_on(*call))
      value = call->getArg(0);
  }
  return value;
}

const clang::ValueDecl *named_by(const clang::Expr *value) {
  if (const auto *name = dyn_cast<clang::DeclRefExpr>(bare(value)))
    return name->getDecl();
  const auto *field = dyn_cast<clang::MemberExpr>(bare(value));
  return field != nullptr && llvm::isa<clang::CXXThisExpr>(bare(field->getBase())) ? field->getMemberDecl() : nullptr;
}

void survey_structure(survey &found) {
  structure_visitor visitor(found);
  walk_users_code(visitor, found.context);
}

} // namespace sheath::rewrite::restricting::buffers
