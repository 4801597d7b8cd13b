// How the program starts: static initialisation, and then `main` or any exported function.
#include "host/clashes.hpp"
#include "host/interpret/interpreter.hpp"
#include "host/unfolded.hpp"

#include <clang/AST/Attr.h>
#include <clang/Frontend/ASTUnit.h>

namespace sheath::host {
namespace {

program run_once(llvm::ArrayRef<clang::ASTUnit *> units, bool unfolds, llvm::DenseSet<const clang::Stmt *> overtaken) {
  program model{.terms = std::make_unique<term_pool>()};
  if (!units.empty())
    interpreter(model, units, unfolds, std::move(overtaken)).run();
  tidy(model);
  return model;
}

/// A run takes each command to be done at once. Only its steps can show where that makes a difference.
program model_of(llvm::ArrayRef<clang::ASTUnit *> units, bool unfolds) {
  program model = run_once(units, unfolds, {});
  llvm::DenseSet<const clang::Stmt *> overtaken = find_overtaken_commands(model);
  if (!overtaken.empty())
    return run_once(units, unfolds, std::move(overtaken));
  return model;
}

/// The types of a global and of the temporaries that it keeps alive, if they have destructors to run.
llvm::SmallVector<clang::QualType, 1> destroyed_with(const clang::VarDecl &global) {
  llvm::SmallVector<clang::QualType, 1> types;
  if (global.needsDestruction(global.getASTContext()) != clang::QualType::DK_none)
    types.push_back(global.getType());
  if (!llvm::isa_and_present<clang::ExprWithCleanups>(global.getInit()))
    return types;
  for (llvm::SmallVector<const clang::Stmt *> work{global.getInit()}; !work.empty();) {
    const clang::Stmt *next = work.pop_back_val();
    if (const auto *kept = llvm::dyn_cast_if_present<clang::MaterializeTemporaryExpr>(next);
        kept != nullptr && kept->getExtendingDecl() != nullptr)
      types.push_back(kept->getType());
    if (next != nullptr)
      llvm::append_range(work, next->children());
  }
  return types;
}

} // namespace

interpreter::interpreter(program &model, llvm::ArrayRef<clang::ASTUnit *> units, bool unfolds,
                         llvm::DenseSet<const clang::Stmt *> overtaken)
    : model_(model), terms_(*model.terms), defined_(units), steps_(&model.steps), overtaken_(std::move(overtaken)),
      unfolds_(unfolds) {
  frames_.push_back({.context = &units.front()->getASTContext()});
}

void interpreter::initialise_global(const clang::VarDecl &variable) {
  const pointer address = global(variable);
  if (variable.getInit() == nullptr || address.only()->base->where != space::host)
    return;
  frames_.push_back({.function = here().function,
                     .context = &variable.getASTContext(),
                     .chain = here().chain,
                     .self = here().self,
                     .variables = here().variables});
  full_expression([&] { initialise(address, variable.getType(), variable.getInit()); });
  frames_.pop_back();
}

void interpreter::initialise_globals() {
  for (const clang::VarDecl *each : defined_.globals) {
    here().context = &each->getASTContext();
    const pointer address = global(*each);
    if (address.only()->base->where == space::host)
      zero(address, address.only()->base->size, nullptr);
    else
      volatile_.insert(address.only()->base);
    if (each->isStaticLocal()) { // its second object says whether it has been initialised
      const pointer guard = create(object_for(each->getInit(), storage::global, ""), terms_.constant(1), nullptr);
      zero(guard, terms_.constant(1), nullptr);
    }
  }
  for (const bool constant : {true, false}) {
    for (const clang::VarDecl *each : defined_.globals)
      if (each->hasConstantInitialization() == constant && (constant || !each->isStaticLocal()))
        initialise_global(*each);
    for (const clang::FunctionDecl *each : defined_.called_unseen) {
      unfollow(*each, nullptr);
      run_unknown_code(nullptr, each);
    }
  }
  // Destructors of globals run when the program ends, wherever that is.
  for (const clang::VarDecl *each : defined_.globals)
    for (const clang::QualType type : destroyed_with(*each))
      for (const clang::FunctionDecl *member : callable_members(type))
        if (llvm::isa<clang::CXXDestructorDecl>(member) && library_of(*member) != "sheath")
          unfollow(*member, nullptr);
}

void interpreter::call_from_outside(const clang::FunctionDecl &function) {
  here().context = &function.getASTContext();
  const auto callers = [&](const void *maker, llvm::StringRef name) {
    object &memory = object_for(maker, storage::caller, name);
    memory.where = space::unknown;
    memory.exposed = true;
    now_.memory.erase({&memory});
    now_.edit({&memory});
    return start_of(memory);
  };
  invocation call{.callee = &function, .result = {.unknown = true}};
  if (const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&function); method != nullptr && method->isInstance())
    call.self = callers(&function, "this");
  for (const clang::ParmVarDecl *each : function.parameters()) {
    if (const auto type = type_for(each->getType())) {
      term *given = terms_.symbol(each->getNameAsString(), *type, origin::input);
      if (function.isMain())
        given->fact = terms_.apply(op::less, terms_.constant(0, *type), given);
      call.arguments.push_back({given});
    } else if (function.isMain()) {
      call.arguments.push_back({.address = some_text()});
    } else {
      pointer address = callers(each, each->getName());
      address.maybe_null = each->getType()->isPointerType();
      call.arguments.push_back({.address = address});
    }
  }
  const destination uncaught = new_destination();
  handlers_.push_back(uncaught);
  if (const value result = invoke(call); result.address)
    expose(*result.address, nullptr);
  handlers_.pop_back();
  land(uncaught, nullptr);
}

/// Each kernel that host code names gets an object, even if that code never runs.
void interpreter::note_named_kernels() {
  for (const clang::FunctionDecl *user : defined_.functions)
    if (user->getASTContext().getLangOpts().CUDA && !user->hasAttr<clang::CUDAGlobalAttr>())
      for (const clang::FunctionDecl *named : defined_.mentioned_by(*user).functions)
        if (named->hasAttr<clang::CUDAGlobalAttr>())
          object_for(named, storage::function, plain_name(named)).function = named;
}

void interpreter::run() {
  model_.has_main = defined_.main != nullptr;
  some_text();
  initialise_globals();
  if (model_.has_main) {
    call_from_outside(*defined_.main);
    emit(action::stop, nullptr);
    note_named_kernels();
  } else {
    for (const clang::VarDecl *each : defined_.globals)
      if (const pointer address = global(*each); address.only()->base->exported)
        expose(address, nullptr);
    repeat(nullptr, [&] {
      run_unknown_code(nullptr, nullptr);
      const destination back = new_destination();
      for (const clang::FunctionDecl *each : defined_.exported) {
        fork(nullptr, terms_.symbol("the caller's choice", truth_type, origin::input), [&] {
          call_from_outside(*each);
          jump(back, nullptr);
        });
      }
      land(back, nullptr);
    });
  }
  if (exhausted() || defined_.has_rivals) {
    model_.steps = {step{.kind = action::unknown}};
    for (const clang::FunctionDecl *each : defined_.functions)
      unfollow(*each, nullptr);
  }
}

program build_model(llvm::ArrayRef<clang::ASTUnit *> units) { return model_of(units, false); }

program build_unfolded_model(llvm::ArrayRef<clang::ASTUnit *> units) { return model_of(units, true); }

} // namespace sheath::host
