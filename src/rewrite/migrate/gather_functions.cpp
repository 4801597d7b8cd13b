// Finds the device functions, what each uses, and who calls or launches it.
#include "rewrite/migrate/launch_facts.hpp"
#include "rewrite/migrate/mappings.hpp"
#include "rewrite/migrate/storage_facts.hpp"
#include "rewrite/syntax.hpp"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

namespace sheath::rewrite::migrate {
namespace {

using clang::FunctionDecl;

/// One function as it is compiled. Some things are wrong only if a kernel reaches them.
struct instance {
  std::vector<std::pair<const FunctionDecl *, clang::SourceLocation>> calls{};
  std::vector<const clang::VarDecl *> shared{};
  std::map<place, std::string> obstacles{};
};

/// The template that a function is an instance or a specialisation of, or else the function.
const FunctionDecl &as_written(const FunctionDecl &declared) {
  if (const clang::FunctionTemplateDecl *primary = declared.getPrimaryTemplate()) {
    while (primary->getInstantiatedFromMemberTemplate() != nullptr)
      primary = primary->getInstantiatedFromMemberTemplate();
    return *primary->getTemplatedDecl();
  }
  const FunctionDecl *member = declared.getInstantiatedFromMemberFunction();
  const FunctionDecl *written = member == nullptr ? &declared : &as_written(*member);
  return *written;
}

bool can_take_more_parameters(const FunctionDecl &declared) {
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&declared);
  if (const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&declared))
    return !constructor->isCopyOrMoveConstructor() && !constructor->isDefaulted();
  const bool is_functor = declared.getOverloadedOperator() == clang::OO_Call && !clang::isLambdaCallOperator(&declared);
  return (declared.getIdentifier() != nullptr || is_functor) && (method == nullptr || !method->isVirtual());
}

/// The conversion operator of a class that does nothing else, as in the idiom for typed dynamic shared memory.
const clang::CXXConversionDecl *holder_conversion(const clang::CXXRecordDecl &record) {
  if (!record.hasDefinition() || !record.isEmpty() || !record.isAggregate() || record.getNumBases() != 0)
    return nullptr;
  const clang::CXXConversionDecl *found = nullptr;
  for (const clang::CXXMethodDecl *method : record.methods())
    if (!method->isImplicit()) {
      found = llvm::dyn_cast<clang::CXXConversionDecl>(method);
      if (found == nullptr || !is_device_function(*found))
        return nullptr;
    }
  return found;
}

class function_visitor : public users_code_visitor {
public:
  using users_code_visitor::users_code_visitor;

  bool VisitFunctionDecl(FunctionDecl *declared) override {
    if (!is_device_function(*declared) || clang::isLambdaCallOperator(declared))
      return true;
    const std::string key = key_of(*declared);
    function &found = known_.functions[key];
    found.name = declared->getNameAsString();
    found.is_kernel |= declared->hasAttr<clang::CUDAGlobalAttr>();
    if (found.is_kernel && declared->doesThisDeclarationHaveABody() && !declared->isDependentContext())
      kernels_.push_back(declared);
    const clang::FunctionTypeLoc type = declared->getFunctionTypeLoc();
    if (type && can_take_more_parameters(*declared)) {
      known_.unite(key, known_.declarations.try_emplace(at(type.getLParenLoc()), key).first->second);
    } else if (const auto *conversion = llvm::dyn_cast<clang::CXXConversionDecl>(&as_written(*declared));
               conversion != nullptr && holder_conversion(*conversion->getParent()) != nullptr) {
      known_.unite(
          key, known_.holders.try_emplace(at(conversion->getParent()->getBraceRange().getBegin()), key).first->second);
    } else {
      found.unless_plain[at(declared->getLocation())] = "this needs __shared__ or device variables, but cannot take "
                                                        "them as parameters; make it a plain named function";
    }
    return true;
  }

  bool VisitLambdaExpr(clang::LambdaExpr *lambda) override {
    const std::string key = key_of(*lambda->getCallOperator());
    const place close = at(lambda->getIntroducerRange().getEnd());
    const auto outer = llvm::ArrayRef(enclosing_).drop_back();
    if (llvm::any_of(outer, [](const FunctionDecl *each) { return is_device_function(*each); })) {
      known_.lambdas[close] = key;
      known_.functions[key];
      known_.functions[key_of(*outer.back())].callees.insert(key);
    } else {
      known_.functions[key].unless_plain[close] =
          "this lambda needs __shared__ or device variables; pass what it needs as arguments";
    }
    return true;
  }

  bool VisitVarDecl(clang::VarDecl *variable) override {
    if (const std::string key = storage_key(*variable); !key.empty()) {
      note_storage(*variable, known_);
      if (current() != nullptr)
        use_storage(key, *variable);
    } else if (is_on_device(*variable) && variable->isFileVarDecl() && variable->getType().isConstant(context_)) {
      known_.constant_tables.insert(variable->getName());
    } else if (variable->isStaticLocal() && !variable->getType().isConstant(context_)) {
      if_reached(variable->getLocation(), "a kernel cannot have a static variable; make it a __device__ variable");
    }
    return true;
  }

  bool VisitDeclRefExpr(clang::DeclRefExpr *reference) override {
    const clang::ValueDecl *meant = reference->getDecl();
    if (meant->getIdentifier() != nullptr && !is_own(*meant))
      use_name(meant->getName());
    if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(meant))
      refer_to(*variable, *reference);
    const auto *function = llvm::dyn_cast<FunctionDecl>(meant);
    if (function == nullptr || !is_candidate(*function) || callees_.contains(reference))
      return true;
    if (function->hasAttr<clang::CUDAGlobalAttr>() && reference->isNonOdrUse() != clang::NOUR_Unevaluated)
      note_kernel_value(*reference, *function);
    else
      known_.functions[key_of(*function)].unless_plain[at(reference->getLocation())] =
          "this function is used through a pointer; call or launch it by name";
    return true;
  }

  /// A list is visited as it is written, and there a template's name is not yet resolved.
  bool VisitInitListExpr(clang::InitListExpr *list) override {
    if (list->getSemanticForm() == nullptr)
      return true;
    for (clang::DeclRefExpr *kernel : kernels_listed_in(*list->getSemanticForm()))
      VisitDeclRefExpr(kernel);
    for (clang::Expr *element : list->getSemanticForm()->inits())
      if (auto *made =
              llvm::dyn_cast_if_present<clang::CXXConstructExpr>(element ? element->IgnoreImplicit() : nullptr))
        VisitCXXConstructExpr(made);
    return true;
  }

  bool VisitUnresolvedLookupExpr(clang::UnresolvedLookupExpr *lookup) override {
    if (llvm::any_of(lookup->decls(), [](const clang::NamedDecl *each) { return is_cudas(*each); }))
      use_name(lookup->getName().getAsString());
    return true;
  }

  bool VisitCallExpr(clang::CallExpr *called) override {
    callees_.insert(called->getCallee()->IgnoreParenImpCasts());
    const FunctionDecl *resolved = called->getDirectCallee();
    callees_.insert_range(plainly_named(*called));
    if (const auto *launched = llvm::dyn_cast<clang::CUDAKernelCallExpr>(called);
        launched != nullptr && resolved == nullptr && !called->isInstantiationDependent())
      known_.pointer_launches.insert(at(launched->getConfig()->getRParenLoc()));
    if (resolved != nullptr)
      note_edge(*resolved, called->getExprLoc());
    else if (!called->isInstantiationDependent() && !llvm::isa<clang::CXXPseudoDestructorExpr>(called->getCallee()))
      if_reached(called->getExprLoc(), "a kernel cannot call through a pointer; choose the function with a switch");

    const FunctionDecl *callee = resolved != nullptr ? resolved : first_candidate(*called);
    if (callee == nullptr || !is_candidate(*callee))
      return true;
    const call target{key_of(*callee), resolved != nullptr};
    if (const auto *launched = llvm::dyn_cast<clang::CUDAKernelCallExpr>(called))
      note_launch(*launched, *callee, target);
    else
      note_call(called->getRParenLoc(), called->getExprLoc(), target);
    note_definition(*callee);
    return true;
  }

  bool VisitCXXConstructExpr(clang::CXXConstructExpr *made) override {
    const clang::CXXConstructorDecl &constructor = *made->getConstructor();
    note_edge(constructor, made->getExprLoc());
    if (const FunctionDecl *conversion = constructor.isDefaultConstructor() && is_own(constructor) && on_device()
                                             ? holder_conversion(*constructor.getParent())
                                             : nullptr) {
      const clang::SourceRange brackets = made->getParenOrBraceRange();
      const std::string key = key_of(*conversion);
      known_.unite(
          key, known_.constructions.try_emplace(at(brackets.isValid() ? brackets.getEnd() : made->getLocation()), key)
                   .first->second);
      known_.functions[key_of(*current())].callees.insert(key);
    }
    if (!is_candidate(constructor))
      return true;
    note_definition(constructor);
    if (made->getParenOrBraceRange().isValid())
      note_call(made->getParenOrBraceRange().getEnd(), made->getExprLoc(), {key_of(constructor), true});
    else
      known_.functions[key_of(constructor)].unless_plain[at(made->getExprLoc())] =
          "this constructor needs __shared__ or device variables; call it with braces, into which they can go";
    return true;
  }

  /// Its calls of `begin` and `end` are not written, so nothing can be added to them.
  bool VisitCXXForRangeStmt(clang::CXXForRangeStmt *loop) override {
    for (const clang::DeclStmt *end : {loop->getBeginStmt(), loop->getEndStmt()}) {
      const clang::Expr *initial =
          end != nullptr ? llvm::cast<clang::VarDecl>(end->getSingleDecl())->getInit() : nullptr;
      const auto *called = llvm::dyn_cast_if_present<clang::CallExpr>(initial ? initial->IgnoreImplicit() : nullptr);
      if (const FunctionDecl *callee = called ? called->getDirectCallee() : nullptr; callee && is_candidate(*callee)) {
        known_.functions[key_of(*callee)].unless_plain[at(loop->getColonLoc())] =
            "the ends of this range need __shared__ or device variables; call them by name";
        if (on_device())
          known_.functions[key_of(*current())].callees.insert(key_of(*callee));
      }
    }
    return true;
  }

  bool VisitAsmStmt(clang::AsmStmt *assembly) override {
    if (on_device())
      known_.obstacles[at(assembly->getAsmLoc())] = ptx_advice;
    return true;
  }

  bool VisitImplicitCastExpr(clang::ImplicitCastExpr *cast) override {
    if (cast->getType()->isSpecificBuiltinType(clang::BuiltinType::LongDouble) && !is_constant_here())
      if_reached(cast->getExprLoc(), "a kernel cannot use long double, which CUDA took for double; write double");
    return true;
  }

  bool VisitCXXNewExpr(clang::CXXNewExpr *made) override {
    if (made->getNumPlacementArgs() == 0)
      if_reached(made->getBeginLoc(), "a kernel cannot allocate; allocate on the host, and pass the memory");
    return true;
  }

  void check_kernels() {
    for (const FunctionDecl *kernel : kernels_) {
      reach state;
      follow(*kernel, state);
      for (const auto &[key, variables] : state.shared)
        if (variables.size() > 1)
          note_held_together(variables, known_);
    }
  }

private:
  struct reach {
    std::map<const FunctionDecl *, bool> is_running{};
    std::map<std::string, std::set<const clang::VarDecl *>> shared{};
  };

  void follow(const FunctionDecl &caller, reach &state) {
    const instance &found = instances_[caller.getCanonicalDecl()];
    state.is_running[caller.getCanonicalDecl()] = true;
    known_.obstacles.insert(found.obstacles.begin(), found.obstacles.end());
    for (const clang::VarDecl *variable : found.shared)
      state.shared[storage_key(*variable)].insert(variable);
    for (const auto &[callee, where] : found.calls) {
      const auto seen = state.is_running.find(callee);
      if (seen == state.is_running.end())
        follow(*callee, state);
      else if (seen->second)
        known_.obstacles[at(where)] = "a SYCL kernel cannot recurse; write this as a loop";
    }
    state.is_running[caller.getCanonicalDecl()] = false;
  }

  bool is_candidate(const FunctionDecl &callee) const {
    return is_device_function(callee) && can_take_more_parameters(callee) && is_own(callee);
  }

  const FunctionDecl *first_candidate(const clang::CallExpr &called) const {
    if (const auto *overloads = llvm::dyn_cast<clang::OverloadExpr>(called.getCallee()->IgnoreParenImpCasts()))
      for (const clang::NamedDecl *each : overloads->decls())
        if (const FunctionDecl *candidate = each->getUnderlyingDecl()->getAsFunction())
          if (is_candidate(*candidate) && candidate->getMinRequiredArguments() <= called.getNumArgs() &&
              candidate->hasAttr<clang::CUDAGlobalAttr>() == llvm::isa<clang::CUDAKernelCallExpr>(called))
            return candidate;
    return nullptr;
  }

  std::string key_of(const FunctionDecl &declared) {
    const FunctionDecl &written = as_written(declared);
    const auto [file, offset] = at(written.getFirstDecl()->getLocation());
    std::string key = file + ":" + std::to_string(offset);
    if (written.isExternC()) // files may declare it with different types
      known_.unite(key, written.getNameAsString());
    else if (written.isExternallyVisible() && !clang::isLambdaCallOperator(&written))
      known_.unite(key, written.getQualifiedNameAsString() + written.getType().getCanonicalType().getAsString());
    return key;
  }

  void if_reached(clang::SourceLocation where, const char *why) {
    if (current() != nullptr)
      instances_[current()->getCanonicalDecl()].obstacles[at(where)] = why;
  }

  void note_edge(const FunctionDecl &callee, clang::SourceLocation where) {
    if (current() == nullptr || !is_own(callee) || is_constant_here())
      return;
    instances_[current()->getCanonicalDecl()].calls.emplace_back(callee.getCanonicalDecl(), where);
    if (const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&callee); method != nullptr && method->isVirtual())
      if_reached(where, "a SYCL kernel cannot call a virtual function; use a template or a switch");
  }

  void note_definition(const FunctionDecl &callee) {
    known_.functions[key_of(callee)].crosses_files |= !callee.isDefined() && !as_written(callee).isDefined();
  }

  void note_call(clang::SourceLocation close, clang::SourceLocation where, const call &target) {
    call &known = known_.calls.try_emplace(at(close), target).first->second;
    merge_call(known, target);
    if (on_device())
      known_.functions[key_of(*current())].callees.insert(target.callee);
    else if (target.is_resolved)
      known_.functions[target.callee].runs_on_host = true;
    if (!on_device() && target.is_resolved && (current() == nullptr || current()->isConstexpr())) // either side may
      known_.functions[target.callee].unless_plain[at(where)] =
          "this call needs __shared__ or device variables; make it in a __device__ function";
    (on_device() ? known.on_device : known.on_host) = true;
  }

  void merge_call(call &known, const call &another) {
    if (known.is_resolved && another.is_resolved)
      known_.unite(known.callee, another.callee);
    else if (another.is_resolved)
      std::tie(known.callee, known.is_resolved) = std::tie(another.callee, another.is_resolved);
  }

  void note_launch(const clang::CUDAKernelCallExpr &launched, const FunctionDecl &kernel, const call &target) {
    const clang::SourceLocation close = launched.getConfig()->getRParenLoc();
    if_reached(close, "a SYCL kernel cannot launch another; launch it from the host");
    launch found = describe_launch(launched, kernel, enclosing_);
    found.target = target;
    // One name would stand for several kernels: a macro's uses, or a static function's copies in several files.
    const auto first_use = first_uses_.try_emplace(at(close), close);
    const auto [known, is_new] = known_.launches.try_emplace(at(close), found);
    if (first_use.first->second != close ||
        (first_use.second && !is_new &&
         (close.isMacroID() || current() == nullptr || !current()->isExternallyVisible()) &&
         known->second.source != unit_.getMainFileName()))
      found.instance.reset();
    known->second.source = unit_.getMainFileName();
    if (known->second.target.is_resolved && target.is_resolved)
      known_.unite(known->second.target.callee, target.callee);
    merge_launch(known->second, found);
  }

  /// As a template argument a kernel stays itself, and is launched like any other.
  void note_kernel_value(const clang::DeclRefExpr &name, const FunctionDecl &kernel) {
    if (is_template_argument(name, known_, context_))
      return;
    kernel_value found{key_of(kernel), at(name.getEndLoc())};
    for (const clang::ParmVarDecl *each : kernel.parameters())
      found.parameters.push_back(each->getName().empty() ? "argument" : each->getName().str());
    kernel_value &known = known_.kernel_values.try_emplace(at(name.getLocation()), found).first->second;
    known_.unite(found.kernel, known.kernel);
    if (known.parameters.size() != found.parameters.size())
      known.parameters.clear();
    note_definition(kernel);
  }

  void use_name(llvm::StringRef name) {
    const auto rows = mappings_of(name);
    const llvm::StringRef text = rows.empty() ? "" : llvm::StringRef(rows.front().row->text);
    if (!text.contains("$I") && !text.contains("$W"))
      return;
    if (current() == nullptr) {
      known_.asks_for_item = true;
      return;
    }
    function &user = known_.functions[key_of(*current())];
    user.needs_item = true;
    user.needs_warps |= text.contains("$W");
  }

  void use_storage(const std::string &key, const clang::VarDecl &variable) {
    known_.functions[key_of(*current())].storages.insert(key);
    if (variable.isStaticLocal() && key != "dynamic")
      instances_[current()->getCanonicalDecl()].shared.push_back(&variable);
  }

  void refer_to(const clang::VarDecl &variable, const clang::DeclRefExpr &reference) {
    const std::string key = storage_key(variable);
    if (key.empty())
      return;
    if (!variable.isLocalVarDecl() && !spelling_of(reference.getLocation(), context_)) {
      known_.obstacles[at(reference.getLocation())] =
          "this macro pastes together a device variable's name; write it out";
      known_.in_macros.insert(at(reference.getLocation()));
    }
    if (variable.isLocalVarDecl()) {
      for (const FunctionDecl *lambda : llvm::reverse(enclosing_)) {
        if (lambda == variable.getLexicalDeclContext() || !clang::isLambdaCallOperator(lambda))
          break;
        known_.functions[key_of(*lambda)].local_references.insert(variable.getName().str());
      }
      return;
    }
    if (reference.hasExplicitTemplateArgs()) {
      template_use &use = known_.template_references[at(reference.getLocation())];
      use.storages.insert(key);
      use.last = at(reference.getRAngleLoc());
      use.on_device = on_device();
    } else {
      known_.references[at(reference.getLocation())] = {key, on_device()};
    }
    if (on_device())
      use_storage(key, variable);
  }

  llvm::DenseSet<const clang::Expr *> callees_;
  std::map<const FunctionDecl *, instance> instances_;
  std::vector<const FunctionDecl *> kernels_;
  std::map<place, clang::SourceLocation> first_uses_;
};

} // namespace

void gather_functions(clang::ASTUnit &unit, facts &known) {
  function_visitor visitor(unit, known);
  walk_users_code(visitor, unit.getASTContext());
  visitor.check_kernels();
}

} // namespace sheath::rewrite::migrate
