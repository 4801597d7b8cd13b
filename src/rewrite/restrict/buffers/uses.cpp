// Follows each buffer and accessor to where it goes. One that goes anywhere else blocks its family.
#include "rewrite/restrict/buffers/operations.hpp"
#include "rewrite/restrict/buffers/types.hpp"

#include <clang/AST/DeclTemplate.h>

namespace sheath::rewrite::restricting::buffers {
namespace {

using clang::Expr;
using llvm::dyn_cast;

bool is_tracked(const Expr *value) { return value != nullptr && kind_of(bare(value)->getType()) != kind::other; }

class use_visitor : public instance_visitor {
public:
  use_visitor(survey &found, families &all) : found_(found), all_(all) {}

  void finish() {
    for (const Expr *each : values_)
      if (!followed_.contains(each))
        block(family_of(each), each->getExprLoc(), "it is used here in a way that is not followed");
  }

  /// A closure's own constructors only copy what it has captured.
  bool TraverseCXXConstructorDecl(clang::CXXConstructorDecl *made) override {
    return made->getParent()->isLambda() || instance_visitor::TraverseCXXConstructorDecl(made);
  }

  bool VisitExpr(Expr *value) override {
    if (kind_of(value->getType()) != kind::other && bare(value) == value && !llvm::isa<clang::InitListExpr>(value))
      values_.push_back(value);
    return true;
  }

  bool VisitDeclaratorDecl(clang::DeclaratorDecl *declared) override {
    const auto *field = dyn_cast<clang::FieldDecl>(declared);
    const auto *variable = dyn_cast<clang::VarDecl>(declared);
    const auto *closure = field != nullptr ? dyn_cast<clang::CXXRecordDecl>(field->getParent()) : nullptr;
    if (kind_of(declared->getType()) == kind::other || (closure != nullptr && closure->isLambda()) ||
        (!functions.empty() && functions.back()->isImplicit()))
      return true;
    const member family = family_of(*declared);
    check_type(family, declared->getType(), declared->getLocation());
    if (const auto *holder = dyn_cast<clang::NamedDecl>(declared->getDeclContext());
        holder != nullptr && holder->isExternallyVisible() && (variable == nullptr || !variable->isLocalVarDecl()))
      all_.add(family, is_exported);
    if (!declared->isImplicit())
      respell(declared->getTypeSourceInfo(), declared->getType(), family, all_, found_.context);
    if (const auto *parameter = dyn_cast<clang::ParmVarDecl>(declared))
      return declare_parameter(*parameter), true;
    if (variable != nullptr && !variable->hasLocalStorage())
      block(family, declared->getLocation(), "it is global or static, and may outlive its queue");
    if (kind_of(declared->getType()) == kind::host_view && variable != nullptr)
      found_.host_views.emplace_back(family, variable);
    else if (kind_of(declared->getType()) == kind::host_view)
      block(family, declared->getLocation(), "a member holds a host accessor, and so holds commands back");
    initialise(*declared, variable != nullptr ? variable->getInit()
                          : field != nullptr  ? field->getInClassInitializer()
                                              : nullptr);
    return true;
  }

  bool VisitCXXConstructorDecl(clang::CXXConstructorDecl *made) override {
    for (const clang::CXXCtorInitializer *each : made->inits())
      if (const clang::FieldDecl *field = each->getAnyMember(); field && kind_of(field->getType()) != kind::other)
        initialise(*field, each->getInit());
    return true;
  }

  bool VisitInitListExpr(clang::InitListExpr *list) override {
    const clang::CXXRecordDecl *record =
        list->isSemanticForm() && !list->isTransparent() ? list->getType()->getAsCXXRecordDecl() : nullptr;
    if (record != nullptr && !record->isUnion() && is_users(record->getLocation(), found_.context))
      for (const auto [field, value] : llvm::zip(record->fields(), list->inits().drop_front(record->getNumBases())))
        if (kind_of(field->getType()) == kind::view)
          initialise(*field, value);
    return true;
  }

  bool VisitLambdaExpr(clang::LambdaExpr *lambda) override {
    for (const Expr *each : llvm::make_filter_range(lambda->capture_inits(), is_tracked)) {
      const member family = follow(each);
      if (each->isPRValue() && kind_of(each->getType()) != kind::view &&
          !found_.queues_of.contains(lambda->getLambdaClass()))
        block(family, lambda->getBeginLoc(), "this lambda has a copy, which may outlive the original");
    }
    return true;
  }

  bool VisitCompoundStmt(clang::CompoundStmt *block) override {
    for (const clang::Stmt *each : block->body())
      if (const auto *discarded = dyn_cast<Expr>(each); is_tracked(discarded))
        follow(discarded);
    return true;
  }

  bool VisitCXXFunctionalCastExpr(clang::CXXFunctionalCastExpr *cast) override {
    if (is_tracked(cast))
      respell(cast->getTypeInfoAsWritten(), cast->getType(), family_of(cast), all_, found_.context);
    return true;
  }

  bool VisitCXXConstructExpr(clang::CXXConstructExpr *made) override {
    const llvm::ArrayRef<const Expr *> arguments = written(made->getArgs(), made->getNumArgs());
    if (!is_tracked(made))
      return pass(*made->getConstructor(), arguments), true;
    const member family = family_of(made);
    check_type(family, made->getType(), made->getLocation());
    if (const auto *temporary = dyn_cast<clang::CXXTemporaryObjectExpr>(made))
      respell(temporary->getTypeSourceInfo(), made->getType(), family, all_, found_.context);
    if (!arguments.empty() && is_tracked(arguments.front()))
      all_.join(family, follow(arguments.front()));
    if (kind_of(made->getType()) != kind::buffer)
      as_operation(family, *made).construct_view(*made);
    else if (whole_of(made) != nullptr)
      all_.add(family, has_parts);
    else if (!owned_.contains(made))
      block(family, made->getLocation(), "no variable or member of its own holds it");
    return true;
  }

  bool VisitCallExpr(clang::CallExpr *call) override {
    if (bare(call) != call)
      return true;
    const clang::FunctionDecl *callee = call->getDirectCallee();
    llvm::ArrayRef<const Expr *> arguments = written(call->getArgs(), call->getNumArgs());
    const auto *on_object = dyn_cast<clang::CXXMemberCallExpr>(call);
    if (on_object != nullptr && is_tracked(on_object->getImplicitObjectArgument())) {
      const member family = follow(on_object->getImplicitObjectArgument());
      if (is_tracked(call))
        check_type(family, call->getType(), call->getExprLoc());
      as_operation(family, *call).call_member(*on_object);
      return true;
    }
    if (llvm::isa<clang::CXXOperatorCallExpr>(call) && llvm::isa_and_present<clang::CXXMethodDecl>(callee)) {
      if (is_tracked(arguments.front()))
        return apply_operator(*llvm::cast<clang::CXXOperatorCallExpr>(call)), true;
      arguments.consume_front();
    }
    const auto *first = llvm::find_if(arguments, is_tracked);
    if (first == arguments.end() || (callee != nullptr && pass(*callee, arguments)))
      return true;
    for (const Expr *each : llvm::make_filter_range(arguments, is_tracked))
      all_.join(family_of(*first), follow(each));
    as_operation(family_of(*first), *call).call_with(*call);
    return true;
  }

private:
  void block(member family, clang::SourceLocation where, const llvm::Twine &why) {
    all_.block(family, where, found_.context, why);
  }

  operation as_operation(member family, const Expr &code) {
    return {found_, all_, family, code, functions.empty() ? nullptr : functions.back()};
  }

  void check_type(member family, clang::QualType type, clang::SourceLocation where) {
    if (const llvm::StringRef why = obstacle_in(type); !why.empty())
      block(family, where, why);
  }

  member family_of(const clang::Decl &declared) { return all_.at(declared.getLocation(), found_.context); }

  member family_of(const Expr *value) {
    value = bare(value);
    if (const auto *name = dyn_cast<clang::DeclRefExpr>(value))
      return family_of(*name->getDecl());
    if (const auto *field = dyn_cast<clang::MemberExpr>(value))
      return family_of(*field->getMemberDecl());
    if (const auto *call = dyn_cast<clang::CXXMemberCallExpr>(value);
        call && is_tracked(call->getImplicitObjectArgument()))
      return family_of(call->getImplicitObjectArgument());
    const auto *assignment = dyn_cast<clang::CXXOperatorCallExpr>(value);
    if (assignment != nullptr && assignment->isAssignmentOp())
      return family_of(assignment->getArg(0));
    const auto *made = dyn_cast<clang::CXXConstructExpr>(value);
    if (made != nullptr && made->getNumArgs() > 0 && is_tracked(made->getArg(0)))
      return family_of(made->getArg(0));
    const member own = all_.at(value->getExprLoc(), found_.context);
    if (made == nullptr)
      block(own, value->getExprLoc(), "it comes from a container, a pointer or a call here");
    return own;
  }

  member follow(const Expr *value) {
    followed_.insert(bare(value));
    return family_of(value);
  }

  void initialise(const clang::ValueDecl &declared, const Expr *value) {
    if (!is_tracked(value))
      return;
    const member family = family_of(declared);
    all_.join(family, follow(value));
    if (kind_of(declared.getType()) != kind::buffer)
      return;
    const auto *made = dyn_cast<clang::CXXConstructExpr>(bare(value));
    if (made != nullptr && whole_of(made) == nullptr && !declared.getType()->isReferenceType())
      add_owner(declared, *made, family);
    else if (llvm::isa<clang::FieldDecl>(declared))
      block(family, declared.getLocation(), "this member shares a buffer, and may outlive the original");
  }

  void add_owner(const clang::ValueDecl &declared, const clang::CXXConstructExpr &made, member family) {
    owned_.insert(&made);
    all_.add(family, has_owner);
    const llvm::ArrayRef<const Expr *> arguments = written(made.getArgs(), made.getNumArgs());
    const auto class_name = [](const Expr *each) {
      const clang::CXXRecordDecl *record = each->getType()->getAsCXXRecordDecl();
      return record != nullptr ? record->getName() : "";
    };
    for (const Expr *each : arguments)
      if (llvm::is_contained({"property_list", "shared_ptr", "unique_ptr", "allocator"}, class_name(each)))
        block(family, each->getExprLoc(), "it is made with a " + class_name(each));
    const Expr *data = arguments.empty() || class_name(arguments.front()) == "range" ? nullptr : arguments.front();
    const auto [known, is_new] = found_.owners.insert({&declared, {family, &made, data}});
    if (!is_new && known->second.made != &made)
      block(family, made.getLocation(), "several constructors make it");
  }

  /// Every declaration of the function changes with this one, in other files too.
  void declare_parameter(const clang::ParmVarDecl &parameter) {
    const auto *function = dyn_cast<clang::FunctionDecl>(parameter.getDeclContext());
    const member family = family_of(parameter);
    if (function == nullptr || !llvm::is_contained(function->parameters(), &parameter))
      return;
    const unsigned index = parameter.getFunctionScopeIndex();
    const auto *method = dyn_cast<clang::CXXMethodDecl>(function);
    if (found_.is_unfollowed.contains(function->getCanonicalDecl()) || (method != nullptr && method->isVirtual()))
      block(family, parameter.getLocation(), "not every call of this function is known");
    if (!function->isDefined() && !function->isTemplateInstantiation())
      block(family, parameter.getLocation(), "it goes to a function of another file");
    if (function->isExternallyVisible() && !function->isInlined() && !function->isTemplateInstantiation())
      all_.join(family, all_.named(function->getQualifiedNameAsString() + '#' + std::to_string(index)));
    const clang::FunctionDecl *pattern = function->getTemplateInstantiationPattern();
    for (const clang::FunctionDecl *each : (pattern != nullptr ? pattern : function)->redecls()) {
      if (each->getNumParams() != function->getNumParams())
        continue;
      all_.join(family, family_of(*each->getParamDecl(index)));
      respell(each->getParamDecl(index)->getTypeSourceInfo(), parameter.getType(), family, all_, found_.context);
    }
  }

  /// False unless the function is the program's own.
  bool pass(const clang::FunctionDecl &callee, llvm::ArrayRef<const Expr *> arguments) {
    if (!is_users(callee.getLocation(), found_.context))
      return false;
    for (const auto [parameter, value] : llvm::zip(callee.parameters(), arguments))
      if (is_tracked(value))
        all_.join(family_of(*parameter), follow(value));
    return true;
  }

  void apply_operator(const clang::CXXOperatorCallExpr &call) {
    const member family = follow(call.getArg(0));
    if (call.getOperator() == clang::OO_Equal && kind_of(call.getType()) == kind::view && is_tracked(call.getArg(1)))
      all_.join(family, follow(call.getArg(1)));
    else if (call.getOperator() != clang::OO_Subscript)
      block(family, call.getExprLoc(), "it is assigned or compared");
  }

  survey &found_;
  families &all_;
  std::vector<const Expr *> values_;
  llvm::DenseSet<const Expr *> followed_, owned_;
};

} // namespace

void survey_uses(survey &found, families &all) {
  use_visitor visitor(found, all);
  walk_users_code(visitor, found.context);
  visitor.finish();
}

} // namespace sheath::rewrite::restricting::buffers
