#include "host/interpret/definitions.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Mangle.h>
#include <clang/Frontend/ASTUnit.h>
#include <llvm/ADT/StringSet.h>

namespace sheath::host {
namespace {

bool runs_on_host(const clang::FunctionDecl &function) {
  return !function.hasAttr<clang::CUDAGlobalAttr>() &&
         (!function.hasAttr<clang::CUDADeviceAttr>() || function.hasAttr<clang::CUDAHostAttr>());
}

/// Whether the loader, a library or assembly code may call it.
bool needs_no_caller(const clang::FunctionDecl &function) {
  return function.hasAttr<clang::ConstructorAttr>() || function.hasAttr<clang::DestructorAttr>() ||
         function.hasAttr<clang::UsedAttr>() || function.isReplaceableGlobalAllocationFunction();
}

/// Whether the input has all the code that may name the private members of a class.
bool is_whole(const clang::CXXRecordDecl &record, definitions &defined) {
  return record.hasDefinition() && llvm::all_of(record.getDefinition()->decls(), [&](const clang::Decl *each) {
           if (const auto *inner = llvm::dyn_cast<clang::CXXRecordDecl>(each))
             return inner->isImplicit() || is_whole(*inner, defined);
           if (const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(each))
             return !method->isUserProvided() || defined.of(*method) != nullptr;
           return !llvm::isa<clang::FriendDecl, clang::TemplateDecl>(each);
         });
}

bool is_callable_from_other_files(const clang::FunctionDecl &function, definitions &defined) {
  if (!function.isExternallyVisible() || function.getParentFunctionOrMethod() != nullptr ||
      function.getTemplateSpecializationKind() == clang::TSK_ImplicitInstantiation || library_of(function) == "sheath")
    return false;
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  return method == nullptr || method->getAccess() != clang::AS_private || method->isVirtual() ||
         !is_whole(*method->getParent(), defined);
}

/// Finds the user's definitions.
struct collector : clang::DynamicRecursiveASTVisitor {
  collector() { ShouldVisitTemplateInstantiations = true; }

  bool TraverseDecl(clang::Decl *declaration) override {
    return declaration == nullptr || is_system(*declaration) ||
           clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }
  bool VisitFunctionDecl(clang::FunctionDecl *function) override {
    if (function->doesThisDeclarationHaveABody() && !function->isDependentContext())
      functions.insert(function);
    if (const auto *alias = function->getAttr<clang::AliasAttr>())
      aliased.insert(alias->getAliasee());
    return true;
  }
  bool VisitVarDecl(clang::VarDecl *variable) override {
    if (variable->hasGlobalStorage() && !variable->isTemplated() && !variable->hasAttr<clang::CUDASharedAttr>() &&
        variable->isThisDeclarationADefinition() != clang::VarDecl::DeclarationOnly)
      globals.insert(variable);
    return true;
  }

  llvm::SetVector<const clang::FunctionDecl *> functions;
  llvm::SetVector<const clang::VarDecl *> globals;
  llvm::StringSet<> aliased;
};

struct mention_finder : clang::DynamicRecursiveASTVisitor {
  mention_finder() { ShouldVisitImplicitCode = ShouldVisitTemplateInstantiations = true; }

  bool note(const clang::Decl *named) {
    if (const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(named))
      found.functions.insert(function);
    else if (const auto *variable = llvm::dyn_cast_or_null<clang::VarDecl>(named);
             variable && variable->hasGlobalStorage())
      found.globals.insert(variable);
    return true;
  }
  bool VisitDeclRefExpr(clang::DeclRefExpr *use) override { return note(use->getDecl()); }
  bool VisitVarDecl(clang::VarDecl *variable) override {
    return !variable->hasAttr<clang::CleanupAttr>() || note(variable->getAttr<clang::CleanupAttr>()->getFunctionDecl());
  }
  bool VisitMemberExpr(clang::MemberExpr *use) override { return note(use->getMemberDecl()); }
  bool VisitCXXConstructExpr(clang::CXXConstructExpr *made) override {
    found.functions.insert_range(callable_members(made->getType()));
    return note(made->getConstructor());
  }
  bool VisitCXXDeleteExpr(clang::CXXDeleteExpr *deleted) override {
    found.functions.insert_range(callable_members(deleted->getArgument()->getType()));
    return true;
  }
  bool VisitLambdaExpr(clang::LambdaExpr *lambda) override {
    found.functions.insert_range(callable_members(lambda->getType()));
    return true;
  }

  mentions found;
};

/// `open` holds the labels and cases that control can still reach from here.
bool is_structured(const clang::Stmt *code, llvm::SmallVector<const clang::Stmt *> open, bool in_switch_body) {
  if (code == nullptr || llvm::isa<clang::LambdaExpr>(code))
    return true;
  if (const auto *jump = llvm::dyn_cast<clang::GotoStmt>(code))
    return llvm::is_contained(open, jump->getLabel()->getStmt());
  if (llvm::isa<clang::IndirectGotoStmt, clang::CoroutineBodyStmt, clang::AsmStmt>(code) ||
      (llvm::isa<clang::SwitchCase>(code) && !in_switch_body))
    return false;
  if (const auto *call = llvm::dyn_cast<clang::CallExpr>(code);
      call && plain_name(call->getDirectCallee()).contains("setjmp"))
    return false;
  if (const auto *valued = llvm::dyn_cast<clang::StmtExpr>(code);
      valued && !valued->getType()->isVoidType() && !llvm::isa<clang::Expr>(valued->getSubStmt()->body_back()))
    return false;
  if (const auto *block = llvm::dyn_cast<clang::CompoundStmt>(code)) {
    for (const clang::Stmt *each : llvm::reverse(block->body())) {
      if (!is_structured(each, open, in_switch_body && !llvm::isa<clang::CompoundStmt>(each)))
        return false;
      for (; llvm::isa<clang::LabelStmt>(each); each = llvm::cast<clang::LabelStmt>(each)->getSubStmt())
        open.push_back(each);
    }
    return true;
  }
  return llvm::all_of(code->children(), [&](const clang::Stmt *child) {
    const bool labelled = llvm::isa<clang::SwitchCase>(code) && llvm::isa_and_present<clang::SwitchCase>(child);
    return is_structured(child, open, labelled || llvm::isa<clang::SwitchStmt>(code));
  });
}

void add_callable_members(clang::QualType type, llvm::DenseSet<const clang::Decl *> &seen,
                          std::vector<const clang::FunctionDecl *> &found);

void add_for_argument(const clang::TemplateArgument &given, llvm::DenseSet<const clang::Decl *> &seen,
                      std::vector<const clang::FunctionDecl *> &found) {
  if (given.getKind() == clang::TemplateArgument::Type)
    add_callable_members(given.getAsType(), seen, found);
  if (given.getKind() == clang::TemplateArgument::Pack)
    for (const clang::TemplateArgument &each : given.pack_elements())
      add_for_argument(each, seen, found);
}

void add_callable_members(clang::QualType type, llvm::DenseSet<const clang::Decl *> &seen,
                          std::vector<const clang::FunctionDecl *> &found) {
  while (!type->getPointeeType().isNull())
    type = type->getPointeeType();
  const clang::CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || !seen.insert(record).second)
    return;
  if (const auto *instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record))
    for (const clang::TemplateArgument &each : instance->getTemplateArgs().asArray())
      add_for_argument(each, seen, found);
  if (is_system(*record) || library_of(*record) == "sheath")
    return;
  for (const clang::Decl *each : record->decls()) {
    const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(each);
    if (const auto *pattern = llvm::dyn_cast<clang::FunctionTemplateDecl>(each))
      llvm::append_range(found, pattern->specializations());
    else if (method != nullptr && method->isUserProvided() && (method->isVirtual() || !method->getIdentifier()))
      found.push_back(method);
  }
  for (const clang::FieldDecl *field : record->fields())
    if (field->getType()->getPointeeType().isNull())
      add_callable_members(field->getType(), seen, found);
  for (const clang::CXXBaseSpecifier &base : record->bases())
    add_callable_members(base.getType(), seen, found);
}

} // namespace

definitions::definitions(llvm::ArrayRef<clang::ASTUnit *> units) {
  const auto link = [&](const clang::NamedDecl &each) {
    return !each.isExternallyVisible() || linked_.try_emplace(linkage_name(each), &each).second;
  };
  for (clang::ASTUnit *unit : units) {
    collector found;
    for (clang::Decl *each : unit->getASTContext().getTranslationUnitDecl()->noload_decls())
      found.TraverseDecl(each);
    for (const clang::FunctionDecl *each : found.functions) {
      functions.push_back(each);
      const bool is_first = link(*each);
      has_rivals |= !is_first && runs_on_host(*each) && !each->isTemplated() &&
                    each->getASTContext().GetGVALinkageForFunction(each) == clang::GVA_StrongExternal;
      if (!is_first || !runs_on_host(*each))
        continue;
      if (each->isMain())
        main = each;
      else if (needs_no_caller(*each) || found.aliased.contains(plain_name(each)) ||
               (!found.aliased.empty() && found.aliased.contains(linkage_name(*each))))
        called_unseen.push_back(each);
    }
    llvm::copy_if(found.globals, std::back_inserter(globals), [&](const clang::VarDecl *each) { return link(*each); });
  }
  llvm::StringSet<> names;
  llvm::copy_if(functions, std::back_inserter(exported), [&](const clang::FunctionDecl *each) {
    return runs_on_host(*each) && !each->isMain() && is_callable_from_other_files(*each, *this) &&
           names.insert(linkage_name(*each)).second;
  });
}

definitions::~definitions() = default;

std::string definitions::linkage_name(const clang::NamedDecl &declaration) {
  std::unique_ptr<clang::ASTNameGenerator> &mangler = manglers_[&declaration.getASTContext()];
  if (mangler == nullptr)
    mangler = std::make_unique<clang::ASTNameGenerator>(declaration.getASTContext());
  return mangler->getName(&declaration);
}

const clang::FunctionDecl *definitions::of(const clang::FunctionDecl &function) {
  const clang::FunctionDecl *local = nullptr;
  if (function.hasBody(local) || !function.isExternallyVisible() || is_system(function) ||
      function.isDependentContext())
    return function.hasBody() ? local : nullptr;
  const auto [known, is_new] = resolved_.try_emplace(function.getCanonicalDecl());
  if (is_new)
    known->second = linked_.lookup(linkage_name(function));
  return llvm::dyn_cast_or_null<clang::FunctionDecl>(known->second);
}

const clang::VarDecl &definitions::of(const clang::VarDecl &global) {
  const auto [known, is_new] = resolved_.try_emplace(global.getCanonicalDecl());
  if (is_new) {
    const clang::VarDecl *local = global.getDefinition() ? global.getDefinition() : global.getCanonicalDecl();
    known->second = global.isExternallyVisible() && !global.isTemplated()
                        ? linked_.try_emplace(linkage_name(global), local).first->second
                        : local;
  }
  const auto *variable = llvm::dyn_cast<clang::VarDecl>(known->second);
  return variable == nullptr ? *global.getCanonicalDecl() : *variable;
}

const mentions &definitions::mentioned_by(const clang::FunctionDecl &definition) {
  const auto [known, is_new] = mentions_.try_emplace(&definition);
  if (is_new) {
    mention_finder finder;
    finder.TraverseDecl(const_cast<clang::FunctionDecl *>(&definition));
    for (const clang::FunctionDecl *each : finder.found.functions)
      if (const clang::FunctionDecl *defined = of(*each))
        known->second.functions.insert(defined);
    for (const clang::VarDecl *each : finder.found.globals)
      known->second.globals.insert(&of(*each));
  }
  return known->second;
}

bool has_structured_control(const clang::FunctionDecl &definition) {
  return is_structured(definition.getBody(), {}, false);
}

std::vector<const clang::FunctionDecl *> callable_members(clang::QualType type) {
  llvm::DenseSet<const clang::Decl *> seen;
  std::vector<const clang::FunctionDecl *> found;
  add_callable_members(type, seen, found);
  return found;
}

} // namespace sheath::host
