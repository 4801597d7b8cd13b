// Moving a host object into memory that the host and the device share.
#include "rewrite/memory/automatic.hpp"
#include "rewrite/memory/heap.hpp"
#include "rewrite/memory/pairs.hpp"
#include "rewrite/syntax.hpp"
#include "rewrite/tokens.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/ParentMap.h>
#include <clang/Frontend/ASTUnit.h>

namespace sheath::rewrite::memory {
namespace {

using llvm::dyn_cast;

/// Finds the declarations of one variable that are not its definition.
struct declaration_finder : clang::DynamicRecursiveASTVisitor {
  explicit declaration_finder(const clang::VarDecl &wanted) : definition(wanted) {}

  bool VisitVarDecl(clang::VarDecl *each) override {
    if (each != &definition && each->hasGlobalStorage() && each->getIdentifier() != nullptr &&
        each->getName() == definition.getName() &&
        (each->getCanonicalDecl() == definition.getCanonicalDecl() ||
         (each->isExternallyVisible() && definition.isExternallyVisible() &&
          each->getQualifiedNameAsString() == definition.getQualifiedNameAsString())))
      found.push_back(each);
    return true;
  }

  const clang::VarDecl &definition;
  std::vector<const clang::VarDecl *> found;
};

/// Stops at a type that may be the declared type of one variable.
struct declared_type_finder : clang::DynamicRecursiveASTVisitor {
  explicit declared_type_finder(const clang::VarDecl &wanted) : name(wanted.getName()) {}

  bool VisitDecltypeTypeLoc(clang::DecltypeTypeLoc type) override {
    const auto *use = dyn_cast<clang::DeclRefExpr>(type.getUnderlyingExpr());
    return use == nullptr || use->getDecl()->getNameAsString() != name;
  }

  bool VisitAutoTypeLoc(clang::AutoTypeLoc type) override { return !type.isDecltypeAuto(); }

  llvm::StringRef name;
};

/// Whether the user's code may notice that a variable is declared with another type, as `decltype(x) copy = x` does.
bool shows_declared_type(const survey &program, const clang::VarDecl &variable) {
  declared_type_finder finder(variable);
  for (const auto &unit : program.units())
    for (clang::Decl *each : unit->getASTContext().getTranslationUnitDecl()->noload_decls())
      if (is_users(each->getLocation(), unit->getASTContext()) && !finder.TraverseDecl(each))
        return true;
  return false;
}

/// Whether a vector is used only in ways that do not depend on its allocator.
bool hides_its_type(const clang::Stmt &code, const clang::VarDecl &vector, const clang::ParentMap &parents) {
  const auto *use = dyn_cast<clang::DeclRefExpr>(&code);
  if (use == nullptr || use->getDecl() != &vector)
    return llvm::all_of(code.children(), [&](const clang::Stmt *each) {
      return each == nullptr || hides_its_type(*each, vector, parents);
    });
  const clang::Stmt *outer = parents.getParentIgnoreParenImpCasts(const_cast<clang::DeclRefExpr *>(use));
  if (const auto *member = llvm::dyn_cast_or_null<clang::MemberExpr>(outer)) {
    const std::string name = member->getMemberDecl()->getNameAsString();
    const clang::Stmt *user = parents.getParent(parents.getParent(member));
    return llvm::is_contained({"data", "size", "at", "front", "back", "empty"}, name) ||
           (llvm::is_contained({"begin", "end"}, name) && llvm::isa_and_present<clang::CallExpr>(user) &&
            llvm::cast<clang::CallExpr>(user)->getDirectCallee() != nullptr &&
            llvm::cast<clang::CallExpr>(user)->getDirectCallee()->isInStdNamespace());
  }
  const auto *subscript = llvm::dyn_cast_or_null<clang::CXXOperatorCallExpr>(outer);
  return (subscript != nullptr && subscript->getOperator() == clang::OO_Subscript) ||
         (llvm::isa_and_present<clang::DeclStmt>(outer) &&
          llvm::isa_and_present<clang::CXXForRangeStmt>(parents.getParent(outer)));
}

/// Whether an initialiser cannot learn where its object is, so that the object can be copied elsewhere afterwards.
bool ignores_address(const clang::Stmt *code) {
  if (const auto *member = llvm::dyn_cast_or_null<clang::CXXDefaultInitExpr>(code))
    return ignores_address(member->getExpr());
  if (const auto *made = llvm::dyn_cast_or_null<clang::CXXConstructExpr>(code)) {
    const auto ignores = [](const clang::CXXCtorInitializer *each) { return ignores_address(each->getInit()); };
    if (made->getConstructor()->isUserProvided() || !llvm::all_of(made->getConstructor()->inits(), ignores))
      return false;
  }
  const auto *call = llvm::dyn_cast_or_null<clang::CallExpr>(code);
  const auto *list = llvm::dyn_cast_or_null<clang::InitListExpr>(code);
  return code == nullptr ||
         (!llvm::isa<clang::CXXThisExpr>(code) && (call == nullptr || !call->getType()->isRecordType()) &&
          (list == nullptr || ignores_address(list->getArrayFiller())) &&
          llvm::all_of(code->children(), ignores_address));
}

/// Whether a variable means the same as a reference to a copy of itself.
bool can_be_copied_away(const clang::VarDecl &variable) {
  const clang::ASTContext &context = variable.getASTContext();
  const clang::QualType type = variable.getType();
  return type.isTriviallyCopyableType(context) && type->isConstantSizeType() && !type->isReferenceType() &&
         !context.getBaseElementType(type).hasQualifiers() && !variable.isInline() && !variable.isNRVOVariable() &&
         variable.getTLSKind() == clang::VarDecl::TLS_None && !variable.hasAttr<clang::SectionAttr>() &&
         context.getDeclAlign(&variable).getQuantity() <= cuda_alignment && ignores_address(variable.getInit());
}

class mover {
public:
  mover(const survey &program, const pair &merged, bool unified, editor *edits)
      : program_(program), base_(*merged.place().base), dropped_(llvm::from_range, merged.copies), unified_(unified),
        edits_(edits),
        reason_(quoted(base_) + " is in " + (unified ? "managed" : "mapped") + " memory, so that kernels can use it") {}

  bool move() {
    if (may_outlive_reset(base_))
      return false;
    if (base_.kind == host::storage::heap)
      return move_heap_block();
    const clang::VarDecl *variable = base_.variable;
    if (variable == nullptr || llvm::isa<clang::ParmVarDecl>(variable) || variable->getLocation().isMacroID() ||
        shows_declared_type(program_, *variable))
      return false;
    // The edit serves every call of the function.
    for (const object &each : program_.model().objects)
      if (&each != &base_ && each.kind == base_.kind && each.variable != nullptr &&
          each.variable->getLocation() == variable->getLocation() && !is_harmless_to_move(each))
        return false;
    return base_.kind == host::storage::vector ? unified_ && move_vector(*variable) : move_variable(*variable);
  }

private:
  /// A reset of the device takes shared memory with it.
  bool may_outlive_reset(const object &used) const {
    const auto reset = llvm::find_if(program_.steps, [](const step *each) { return each->kind == action::reset; });
    return std::any_of(reset, program_.steps.end(), [&](const step *each) {
      if (each->kind == action::reset)
        return host::loop_around(*each) != nullptr;
      return each->kind != action::release && llvm::any_of(program_.effects(*each), [&](const host::effect &one) {
               return host::may_touch(one.bytes, used);
             });
    });
  }

  bool is_harmless_to_move(const object &other) const {
    return can_be_pinned(program_, other, dropped_) && !may_outlive_reset(other);
  }

  void list(const span &where) { edits_->note("shared", program_.files.locate(where), reason_); }

  /// Blocks that share a `free` must all come from the same allocator, so the change spreads.
  bool move_heap_block() {
    std::vector<heap_block> blocks;
    llvm::SetVector<const object *> objects;
    objects.insert(&base_);
    for (std::size_t next = 0; next < objects.size(); ++next) {
      const object &each = *objects[next];
      const std::vector<const step *> made = program_.touching(each, action::allocate);
      const auto block =
          each.kind == host::storage::heap && !made.empty() ? heap_block_at(program_, *made.front()) : std::nullopt;
      if (!block || block->needs_constructor || (&each != &base_ && !is_harmless_to_move(each)))
        return false;
      for (const step *other : block->made->steps)
        objects.insert(&made_by(*other));
      for (const site *end : block->frees) {
        for (const step *freed : end->steps) {
          if (freed->to.start.unknown)
            return false;
          for (const host::target &place : freed->to.start.targets)
            objects.insert(place.base);
        }
      }
      blocks.push_back(*block);
    }
    for (const heap_block &block : edits_ == nullptr ? std::vector<heap_block>() : blocks) {
      const site &made = *block.made;
      const std::string allocator =
          edits_->helper(made.name() == "malloc" ? "sheath_malloc" : "sheath_new", made.where, made.context());
      const bool needs_cast = !block.element_type.empty();
      pieces text{(needs_cast ? "static_cast<" + block.element_type + " *>(" : "") + allocator + "("};
      llvm::append_range(text, block.size);
      text.emplace_back(needs_cast ? "))" : ")");
      edits_->replace(made.where, std::move(text), reason_);
      for (const site *end : block.frees)
        edits_->replace(end->where,
                        {edits_->helper("sheath_free", end->where, end->context()) + "(",
                         *span_of(freed_by(*end).getSourceRange(), end->context()), ")"},
                        reason_);
      list(made.where);
    }
    return true;
  }

  bool move_vector(const clang::VarDecl &variable) {
    const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(variable.getParentFunctionOrMethod());
    const auto whole = function == nullptr ? std::nullopt : declaration_of(variable, program_.files);
    const auto written = variable.getTypeSourceInfo()->getTypeLoc().getAs<clang::TemplateSpecializationTypeLoc>();
    if (!whole || !written || written.getNumArgs() != 1 || written.getRAngleLoc().isMacroID() || base_.exposed ||
        written.getTypePtr()->isTypeAlias() || program_.model().unfollowed.contains(function))
      return false;
    const clang::ASTContext &context = variable.getASTContext();
    const clang::ParentMap parents(function->getBody());
    for (const clang::Decl *each : llvm::cast<clang::DeclStmt>(whole->node)->decls()) {
      const auto *vector = dyn_cast<clang::VarDecl>(each);
      const auto *made = vector == nullptr || !vector->hasInit()
                             ? nullptr
                             : dyn_cast<clang::CXXConstructExpr>(vector->getInit()->IgnoreImplicit());
      if (made == nullptr || llvm::isa<clang::CXXTemporaryObjectExpr>(made) ||
          made->getConstructor()->isCopyOrMoveConstructor() ||
          !hides_its_type(*function->getBody(), *vector, parents) ||
          llvm::any_of(program_.model().objects, [&](const object &other) {
            return other.variable == vector && &other != &base_ && other.kind == host::storage::vector &&
                   !is_harmless_to_move(other);
          }))
        return false;
    }
    const auto open = span_of(written.getLAngleLoc(), context), close = span_of(written.getRAngleLoc(), context);
    if (open && close && edits_ != nullptr) {
      edits_->replace(close->front(),
                      {", " + edits_->helper("sheath_allocator", *close, context) + "<",
                       span{open->file, open->end, close->begin}, ">"},
                      reason_);
      list(whole->where);
    }
    return open && close;
  }

  /// The whole declaration of a variable at file scope, which may declare others too.
  std::optional<statement> file_scope_declaration(const clang::VarDecl &variable) const {
    auto where = span_of(variable.getSourceRange(), variable.getASTContext());
    if (!where || !program_.files.files.contains(where->file) || !variable.getDeclContext()->isFileContext() ||
        variable.getQualifier())
      return std::nullopt;
    const token_list tokens(program_.files.files.at(where->file).text);
    for (std::size_t at = tokens.at(where->end); at < tokens.size() && tokens[at].directive == 0; ++at) {
      if (tokens[at] == ";")
        return statement{{where->file, where->begin, tokens[at].end()}};
      if (tokens[at] == "{" || tokens[at] == "(")
        at = tokens.closing(at).value_or(tokens.size());
    }
    return std::nullopt;
  }

  /// The variable stays, under another name, as the initial value. Its name becomes a reference to the shared copy.
  bool move_variable(const clang::VarDecl &variable) {
    const clang::ASTContext &context = variable.getASTContext();
    const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(variable.getParentFunctionOrMethod());
    const auto whole =
        function != nullptr ? declaration_of(variable, program_.files) : file_scope_declaration(variable);
    const auto name = span_of(variable.getLocation(), context);
    const clang::QualType type = variable.getType();
    // Code that is not followed may use a global before the copy is made, or after it is gone.
    if (!whole || !name || !can_be_copied_away(variable) || (base_.exposed && variable.hasGlobalStorage()) ||
        !(function == nullptr ? is_first_used_in_main() : allows_declaration(*whole, *function, program_)))
      return false;
    const token_list tokens(program_.files.files.at(name->file).text);
    for (std::size_t at = tokens.at(name->end); at < tokens.size() && tokens[at].begin < whole->where.end; ++at)
      if (tokens[at] == base_.name)
        return false;

    declaration_finder others(variable);
    for (const auto &unit : function == nullptr ? program_.units() : decltype(program_.units())())
      for (clang::Decl *each : unit->getASTContext().getTranslationUnitDecl()->noload_decls())
        if (is_users(each->getLocation(), unit->getASTContext()))
          others.TraverseDecl(each);
    std::vector<span> declared;
    for (const clang::VarDecl *each : others.found) {
      const auto where = span_of(each->getLocation(), each->getASTContext());
      if (!unified_ || !where || each->getLocation().isMacroID() || each->getType()->isIncompleteType())
        return false; // with mapped memory, what other files declare keeps its type
      declared.push_back(*where);
    }
    if (edits_ == nullptr)
      return true;

    const std::string &own = base_.name, initial = edits_->new_name(own + "_initial", *name),
                      holder = edits_->new_name(own + "_shared", *name), type_text = "decltype(" + initial + ")";
    const bool is_static = variable.getStorageClass() == clang::SC_Static;
    edits_->replace(*name, {initial}, reason_);
    edits_->add_after(*whole,
                      {(variable.hasGlobalStorage() ? "static " : "") +
                       edits_->helper("sheath_shared", *name, context) + "<" + type_text + "> " + holder + "(&" +
                       initial + ");"},
                      reason_);
    edits_->add_after(*whole, {(is_static ? "static " : "") + type_text + " &" + own + " = *" + holder + ".value;"},
                      reason_);
    for (const span &each : declared)
      edits_->replace(each, {type->isArrayType() ? "(&" + own + ")" : "&" + own}, reason_);
    list(*name);
    return true;
  }

  /// The shared copy is made during static initialisation, so nothing else there may need it, or its address.
  bool is_first_used_in_main() const {
    for (const object &each : program_.model().objects)
      if (each.kind == host::storage::global && each.variable != nullptr && each.variable->hasInit() &&
          mentions_name(each.variable->getInit(), base_.name))
        return false;
    return llvm::none_of(program_.steps, [&](const step *each) {
      const step *top = each;
      while (top->parent != nullptr)
        top = top->parent;
      const bool is_entry = top->node == nullptr && (top->kind == action::call || top->kind == action::loop);
      return !is_entry && each->function != nullptr &&
             (host::may_touch(each->to, base_) || host::may_touch(each->from, base_));
    });
  }

  const survey &program_;
  const object &base_;
  llvm::DenseSet<const step *> dropped_;
  bool unified_;
  editor *edits_;
  std::string reason_;
};

} // namespace

bool move_to_shared(const survey &program, const pair &merged, bool unified, editor *edits) {
  return mover(program, merged, unified, edits).move();
}

} // namespace sheath::rewrite::memory
