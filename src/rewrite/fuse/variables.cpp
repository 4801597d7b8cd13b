#include "rewrite/fuse/variables.hpp"

#include "rewrite/fuse/knowledge.hpp"
#include "rewrite/optimise/expressions.hpp"

#include <llvm/Support/SaveAndRestore.h>

namespace sheath::rewrite::fuse {
namespace {

using llvm::dyn_cast;
using llvm::isa;

constexpr unsigned deepest_code = 200;

/// Functions of the portable header that give the same result each time.
const llvm::StringSet<> pure_helpers{"default_queue", "queue_of", "geometry",    "in_whole_warps",
                                     "dynamic_count", "byte_at",  "elements_in", "describe",
                                     "min",           "max",      "error_name"};
/// Commands and waits, whose effects the host model has.
const llvm::StringSet<> commands{"memcpy", "memset", "fill", "copy", "copy_async", "wait", "require"};
const llvm::StringSet<> value_classes{"range", "id", "nd_range", "local_accessor", "event", "event_list"};

bool is_sycl_value(const clang::CXXRecordDecl *record) {
  return record != nullptr && host::library_of(*record) == "sycl" && value_classes.contains(host::plain_name(record));
}

/// Whether a library that is given a value of this type can change none of the program's variables with it.
bool is_harmless_argument(clang::QualType type) {
  const clang::QualType target = type->getPointeeType();
  if (target.isNull())
    return type->isScalarType();
  return (target.isConstQualified() && !target->isRecordType()) ||
         host::plain_name(target->getAsRecordDecl()) == "_IO_FILE";
}

/// Whether a function of a library computes its result from its arguments and does nothing else.
bool is_formula(const clang::FunctionDecl &function) {
  const unsigned id = function.getBuiltinID();
  const clang::Builtin::Context &builtins = function.getASTContext().BuiltinInfo;
  return function.isConstexpr() || (id != 0 && (builtins.isConst(id) || builtins.isConstWithoutErrnoAndExceptions(id)));
}

class walker {
public:
  walker(variable_use &use, const clang::Stmt *exempt) : use_(use), exempt_(exempt) {}

  void walk(const clang::Stmt *code) {
    const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
    use_.is_opaque |= depth_ > deepest_code;
    if (code == nullptr || code == exempt_ || use_.is_opaque)
      return;
    if (const auto *expression = dyn_cast<clang::Expr>(code))
      evaluate(*expression);
    else if (const auto *declarations = dyn_cast<clang::DeclStmt>(code))
      declare(*declarations);
    else if (!isa<clang::NullStmt, clang::CompoundStmt, clang::IfStmt, clang::ForStmt, clang::WhileStmt, clang::DoStmt>(
                 code))
      use_.is_opaque |= !in_callee_ || !isa<clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt>(code);
    for (const clang::Stmt *part : code->children())
      walk(part);
  }

private:
  bool counts(const clang::VarDecl &variable) const { return !in_callee_ || variable.hasGlobalStorage(); }

  void declare(const clang::DeclStmt &declarations) {
    for (const clang::Decl *each : declarations.decls()) {
      const auto *variable = dyn_cast<clang::VarDecl>(each);
      if (variable == nullptr || isa<clang::DecompositionDecl>(each) || variable->getType().isDestructedType())
        use_.is_opaque = true;
      else if (counts(*variable))
        use_.written.insert(variable->getCanonicalDecl());
    }
  }

  void read(const clang::DeclRefExpr &name) {
    const auto *variable = dyn_cast<clang::VarDecl>(name.getDecl());
    use_.is_opaque |= isa<clang::BindingDecl>(name.getDecl());
    if (variable == nullptr)
      return;
    use_.reads_memory |= variable->getType()->isReferenceType() || name.refersToEnclosingVariableOrCapture();
    if (counts(*variable))
      use_.read.insert(variable->getCanonicalDecl());
  }

  void write(const clang::Expr &place) {
    const clang::Expr *whole = place.IgnoreParenImpCasts();
    const auto *member = dyn_cast<clang::MemberExpr>(whole);
    const auto *element = dyn_cast<clang::ArraySubscriptExpr>(whole);
    if (member != nullptr && !member->isArrow() && isa<clang::FieldDecl>(member->getMemberDecl()) &&
        !member->getMemberDecl()->getType()->isReferenceType())
      return write(*member->getBase());
    if (element != nullptr && element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType())
      return write(*element->getBase());
    const auto *name = dyn_cast<clang::DeclRefExpr>(whole);
    const auto *variable = name != nullptr ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
    if (variable == nullptr || variable->getType()->isReferenceType() || name->refersToEnclosingVariableOrCapture())
      use_.writes_memory = true;
    else if (counts(*variable))
      use_.written.insert(variable->getCanonicalDecl());
  }

  void evaluate(const clang::Expr &code) {
    use_.is_opaque |= code.getType().isVolatileQualified() ||
                      isa<clang::LambdaExpr, clang::CXXNewExpr, clang::CXXDeleteExpr, clang::CXXThrowExpr,
                          clang::AtomicExpr, clang::VAArgExpr, clang::CXXInheritedCtorInitExpr>(code);
    if (const auto *name = dyn_cast<clang::DeclRefExpr>(&code)) {
      read(*name);
    } else if (const auto *member = dyn_cast<clang::MemberExpr>(&code)) {
      use_.reads_memory |= member->isArrow() || member->getMemberDecl()->getType()->isReferenceType();
      use_.is_opaque |= isa<clang::VarDecl>(member->getMemberDecl());
    } else if (const auto *element = dyn_cast<clang::ArraySubscriptExpr>(&code)) {
      use_.reads_memory |= !element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType();
    } else if (const auto *unary = dyn_cast<clang::UnaryOperator>(&code)) {
      use_.reads_memory |= unary->getOpcode() == clang::UO_Deref;
      if (unary->isIncrementDecrementOp())
        write(*unary->getSubExpr());
    } else if (const auto *binary = dyn_cast<clang::BinaryOperator>(&code)) {
      use_.reads_memory |= binary->isPtrMemOp();
      if (binary->isAssignmentOp())
        write(*binary->getLHS());
    } else if (const auto *call = dyn_cast<clang::CallExpr>(&code)) {
      run(call->getDirectCallee(), {call->getArgs(), call->getNumArgs()});
    } else if (const auto *made = dyn_cast<clang::CXXConstructExpr>(&code)) {
      if (!made->getConstructor()->isTrivial() && !is_sycl_value(made->getConstructor()->getParent()))
        enter(*made->getConstructor());
    } else if (isa<clang::CXXBindTemporaryExpr>(code)) {
      use_.is_opaque |= !is_sycl_value(code.getType()->getAsCXXRecordDecl());
    } else if (const auto *argument = dyn_cast<clang::CXXDefaultArgExpr>(&code)) {
      if (!optimise::is_sycls_default(*argument))
        walk(argument->getExpr());
    } else if (const auto *initial = dyn_cast<clang::CXXDefaultInitExpr>(&code)) {
      walk(initial->getExpr());
    }
  }

  void run(const clang::FunctionDecl *callee, llvm::ArrayRef<const clang::Expr *> arguments) {
    const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee);
    if (callee == nullptr || (method != nullptr && (method->isVirtual() || method->isTrivial()))) {
      use_.is_opaque = true;
      return;
    }
    const llvm::StringRef library = host::library_of(*callee), name = host::plain_name(callee);
    if (library == "sheath" && name.ends_with("_last_error"))
      use_.reads_last_error = use_.calls_library = true;
    else if ((library == "sheath" || library == "sycl") && commands.contains(name))
      use_.calls_library = true;
    else if (library == "sheath" && method == nullptr)
      use_.is_opaque |= !pure_helpers.contains(name);
    else if (host::is_system(*callee) || (callee->getBuiltinID() != 0 && !callee->hasBody()))
      run_library(*callee, arguments);
    else
      enter(*callee);
  }

  void run_library(const clang::FunctionDecl &callee, llvm::ArrayRef<const clang::Expr *> arguments) {
    const auto *method = dyn_cast<clang::CXXMethodDecl>(&callee);
    const llvm::StringRef owner = method != nullptr ? host::plain_name(method->getParent()) : "";
    const bool is_container = host::library_of(callee) == "std" && (owner == "vector" || owner == "array");
    const llvm::StringRef name = host::plain_name(&callee);
    if (is_container && (callee.getOverloadedOperator() == clang::OO_Subscript || name == "size" || name == "data")) {
      use_.reads_memory = true;
      return;
    }
    const bool is_output = callee.getOverloadedOperator() == clang::OO_LessLess &&
                           is_class(callee.getReturnType(), "std", "basic_ostream");
    const bool makes_value = is_sycl_value(callee.getReturnType()->getAsCXXRecordDecl()) && method == nullptr;
    const auto is_harmless = [&](const clang::Expr *argument) {
      use_.reads_memory |= argument->getType()->isPointerType();
      return argument->isGLValue() ? argument->getType().isConstQualified() && !argument->getType()->isRecordType()
                                   : is_harmless_argument(argument->getType());
    };
    const bool is_operator_on_values = makes_value && callee.isOverloadedOperator();
    use_.calls_library |= !is_operator_on_values && !is_formula(callee);
    use_.is_opaque |=
        !is_output && !is_operator_on_values && (method != nullptr || !llvm::all_of(arguments, is_harmless));
  }

  void enter(const clang::FunctionDecl &callee) {
    const clang::FunctionDecl *definition = callee.getDefinition();
    use_.is_opaque |= definition == nullptr || host::is_system(callee);
    if (use_.is_opaque || !entered_.insert(definition).second)
      return;
    const llvm::SaveAndRestore inside(in_callee_, true);
    if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(definition))
      for (const clang::CXXCtorInitializer *each : constructor->inits())
        walk(each->getInit());
    walk(definition->getBody());
  }

  variable_use &use_;
  const clang::Stmt *exempt_;
  llvm::DenseSet<const clang::FunctionDecl *> entered_;
  unsigned depth_ = 0;
  bool in_callee_ = false;
};

} // namespace

void variable_use::add(const clang::Stmt *code, const clang::Stmt *exempt) { walker(*this, exempt).walk(code); }

bool variable_use::affects(const variable_use &reader) const {
  const auto can_change = [](const clang::VarDecl *each) { return !each->getType().isConstQualified(); };
  return is_opaque || (writes_memory && (reader.reads_memory || llvm::any_of(reader.read, can_change))) ||
         llvm::any_of(written, [&](const clang::VarDecl *each) {
           return reader.read.contains(each) || (reader.reads_memory && can_change(each));
         });
}

} // namespace sheath::rewrite::fuse
