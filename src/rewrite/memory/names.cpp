// How the host's objects are written at a given place.
#include "rewrite/memory/statements.hpp"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/ParentMap.h>

namespace sheath::rewrite::memory {
namespace {

using llvm::dyn_cast;

/// An object, or a part of one, that an expression names.
struct named {
  std::string text{};
  clang::QualType type{};
  host::target place{};
  bool is_pointer = false; ///< `text` points to the object, and is not the object itself
};

bool is_accessible(clang::QualType type, const std::string &path, bool is_own) {
  for (llvm::StringRef rest = llvm::StringRef(path).drop_front(path.empty() ? 0 : 1); !rest.empty(); is_own = false) {
    const auto [name, after] = rest.split('.');
    const auto fields = type->getAsRecordDecl()->fields();
    const clang::FieldDecl *field =
        *llvm::find_if(fields, [&](const clang::FieldDecl *each) { return each->getName() == name; });
    if (field->getAccess() != clang::AS_public && !is_own)
      return false;
    type = field->getType();
    rest = after;
  }
  return true;
}

/// The member of `whole` that starts at `offset` in the same object.
std::optional<named> member_of(const named &whole, std::int64_t offset, const clang::ASTContext &context) {
  const std::int64_t inside = offset - whole.place.offset->value;
  const host::member part = host::member_at(whole.type, inside, context);
  if (inside != part.offset || !is_accessible(whole.type, part.path, whole.text == "this"))
    return std::nullopt;
  if (part.path.empty())
    return whole;
  return named{whole.text + (whole.is_pointer ? "->" + part.path.substr(1) : part.path), part.type};
}

/// What the pointer or the vector `holder` points to.
std::optional<named> pointee_of(const named &holder, const host::target &place) {
  const std::string text = holder.is_pointer ? "(*" + holder.text + ")" : holder.text;
  const clang::RecordDecl *record = holder.type->getAsRecordDecl();
  if (holder.type->isPointerType())
    return named{text, holder.type->getPointeeType(), place, true};
  if (record == nullptr || !record->isInStdNamespace() ||
      (record->getName() != "vector" && record->getName() != "unique_ptr"))
    return std::nullopt;
  const clang::QualType element =
      llvm::cast<clang::ClassTemplateSpecializationDecl>(record)->getTemplateArgs()[0].getAsType();
  return named{text + (record->getName() == "vector" ? ".data()" : ".get()"), element, place, true};
}

const clang::VarDecl *declaration_in(const clang::VarDecl &global, const clang::ASTContext &context) {
  if (&global.getASTContext() == &context)
    return global.getFirstDecl();
  if (!global.isExternallyVisible() || !global.getDeclContext()->getRedeclContext()->isTranslationUnit())
    return nullptr;
  const auto name = context.Idents.find(global.getName());
  const auto *found = name == context.Idents.end()
                          ? nullptr
                          : context.getTranslationUnitDecl()->lookup(name->second).find_first<clang::VarDecl>();
  return found != nullptr && found->isExternallyVisible() ? found->getFirstDecl() : nullptr;
}

} // namespace

llvm::StringMap<const clang::VarDecl *> locals_at(const clang::Stmt &node, const clang::FunctionDecl &function) {
  llvm::StringMap<const clang::VarDecl *> locals;
  const auto add = [&](const clang::Decl *each) {
    if (const auto *variable = dyn_cast<clang::VarDecl>(each);
        variable != nullptr && variable->getIdentifier() != nullptr)
      locals.try_emplace(variable->getName(), variable);
  };
  const clang::ParentMap parents(function.getBody());
  for (const clang::Stmt *inner = &node, *outer = nullptr; (outer = parents.getParent(inner)) != nullptr;
       inner = outer) {
    for (const clang::Stmt *earlier : outer->children()) {
      if (earlier == inner)
        break;
      if (const auto *declarations = llvm::dyn_cast_or_null<clang::DeclStmt>(earlier))
        llvm::for_each(declarations->decls(), add);
    }
  }
  llvm::for_each(function.parameters(), add);
  return locals;
}

std::optional<std::string> global_name_at(const object &global, const clang::Stmt &node,
                                          const clang::FunctionDecl &function) {
  const clang::ASTContext &context = function.getASTContext();
  if (global.variable == nullptr || global.name.empty())
    return std::nullopt;
  const clang::VarDecl *local = locals_at(node, function).lookup(global.name);
  if (global.variable->isStaticLocal())
    return local == global.variable ? std::optional(global.name) : std::nullopt;
  const clang::VarDecl *declared = declaration_in(*global.variable, context);
  if (declared == nullptr || !declared->getDeclContext()->getRedeclContext()->isFileContext() ||
      llvm::isa<clang::VarTemplateSpecializationDecl>(declared) || declared->getType()->isIncompleteType() ||
      !context.getSourceManager().isBeforeInTranslationUnit(declared->getLocation(), node.getBeginLoc()))
    return std::nullopt;
  clang::PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name =
      local != nullptr || !function.getDeclContext()->getRedeclContext()->isTranslationUnit() ? "::" : "";
  llvm::raw_string_ostream out(name);
  declared->printQualifiedName(out, policy);
  return name;
}

std::optional<std::string> address_at(const step &allocation, const host::target &place, const host::program &model) {
  const clang::ASTContext &context = allocation.function->getASTContext();
  std::deque<named> known;
  const auto add = [&](std::string text, clang::QualType type, const host::pointer &address, bool is_pointer) {
    if (address.only() != nullptr && !address.maybe_null && host::constant_of(address.only()->offset))
      known.push_back({std::move(text), type, *address.only(), is_pointer});
  };
  for (const auto &[name, variable] : locals_at(*allocation.node, *allocation.function))
    add(name.str(), variable->getType().getNonReferenceType(), allocation.around->variables.lookup(variable), false);
  llvm::sort(known, [](const named &a, const named &b) { return a.text < b.text; });
  if (const auto *method = dyn_cast<clang::CXXMethodDecl>(allocation.function);
      method && method->isInstance() && !method->getParent()->isLambda())
    add("this", method->getFunctionObjectParameterType(), allocation.around->self, true);
  for (const object &each : model.objects) {
    const bool matters =
        &each == place.base ||
        llvm::any_of(allocation.around->pointers, [&](const host::held_pointer &held) { return held.holder == &each; });
    if (const auto name = each.kind == host::storage::global && matters
                              ? global_name_at(each, *allocation.node, *allocation.function)
                              : std::nullopt)
      add(*name, each.variable->getType(), {{{&each, model.terms->constant(0)}}}, false);
  }

  constexpr std::size_t most_names = 2000;
  for (std::size_t index = 0; index < known.size() && index < most_names; ++index) {
    const named &whole = known[index];
    if (const auto found =
            whole.place.base == place.base ? member_of(whole, place.offset->value, context) : std::nullopt)
      return found->is_pointer || found->type->isArrayType() ? found->text : "&" + found->text;
    for (const host::held_pointer &held : allocation.around->pointers) {
      const auto holder = held.holder == whole.place.base ? member_of(whole, held.offset, context) : std::nullopt;
      if (const auto pointee = holder ? pointee_of(*holder, *held.address.only()) : std::nullopt)
        add(pointee->text, pointee->type, held.address, true);
    }
  }
  return std::nullopt;
}

} // namespace sheath::rewrite::memory
