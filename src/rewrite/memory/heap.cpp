#include "rewrite/memory/heap.hpp"

#include "rewrite/syntax.hpp"

#include <clang/AST/ExprCXX.h>

namespace sheath::rewrite::memory {
namespace {

std::string text_of(const span &where, const tree &files) {
  return files.files.at(where.file).text.substr(where.begin, where.end - where.begin);
}

bool read_new(const clang::CXXNewExpr &made, const survey &program, heap_block &block) {
  const clang::ASTContext &context = block.made->context();
  const clang::Expr *count = made.getArraySize().value_or(nullptr);
  const auto count_text = count == nullptr ? std::nullopt : span_of(count->getSourceRange(), context);
  const auto type_text = span_of(made.getAllocatedTypeSourceInfo()->getTypeLoc().getSourceRange(), context);
  if (!type_text || made.getNumPlacementArgs() != 0 || made.getAllocatedType()->isArrayType() || made.isParenTypeId() ||
      (made.isArray() && !count_text) || made.getAllocatedType().isDestructedType() != clang::QualType::DK_none ||
      made.getAllocatedType().hasQualifiers() || made.getAllocatedType()->getContainedAutoType() != nullptr)
    return false; // an array with a destructor starts with its length
  block.element_type = text_of(*type_text, program.files);
  block.size = {"sizeof(" + block.element_type + ")"};
  if (count != nullptr)
    llvm::append_values(block.size, " * (", *count_text, ")");
  block.size_is_pure = count == nullptr || is_pure(*count);
  const auto *built = llvm::dyn_cast_or_null<clang::CXXConstructExpr>(made.getInitializer());
  const auto *list = llvm::dyn_cast_or_null<clang::InitListExpr>(made.getInitializer());
  const bool is_zeroed = llvm::isa_and_present<clang::ImplicitValueInitExpr>(made.getInitializer()) ||
                         (list != nullptr && list->getNumInits() == 0 && made.getAllocatedType()->isArithmeticType());
  block.needs_constructor = made.hasInitializer() && !is_zeroed &&
                            (built == nullptr || built->getNumArgs() != 0 || !built->getConstructor()->isTrivial());
  return true;
}

} // namespace

std::optional<heap_block> heap_block_at(const survey &program, const step &allocation) {
  heap_block block{program.site_of(allocation)};
  if (block.made == nullptr)
    return std::nullopt;
  if (const auto *made = llvm::dyn_cast<clang::CXXNewExpr>(block.made->node)) {
    if (!read_new(*made, program, block))
      return std::nullopt;
  } else if (block.made->name() == "malloc" || block.made->name() == "calloc") {
    block.size = {block.made->argument(0)};
    if (block.made->name() == "calloc")
      block.size = {"size_t(", block.made->argument(0), ") * (", block.made->argument(1), ")"};
    block.size_is_pure =
        llvm::all_of(block.made->call().arguments(), [](const clang::Expr *each) { return is_pure(*each); });
  } else {
    return std::nullopt;
  }
  for (const step *each : block.made->steps) {
    if (made_by(*each).exposed)
      return std::nullopt;
    for (const step *end : program.touching(made_by(*each), action::release)) {
      const site *freed = program.site_of(*end);
      if (freed == nullptr || !span_of(freed_by(*freed).getSourceRange(), freed->context()))
        return std::nullopt;
      if (!llvm::is_contained(block.frees, freed))
        block.frees.push_back(freed);
    }
  }
  return block;
}

const clang::Expr &freed_by(const site &end) {
  const auto *deleted = llvm::dyn_cast<clang::CXXDeleteExpr>(end.node);
  return deleted != nullptr ? *deleted->getArgument() : *end.call().getArg(0);
}

std::optional<std::string> holder_of(const statement &whole, const site &made, const tree &files) {
  if (const auto *declaration = llvm::dyn_cast<clang::DeclStmt>(whole.node))
    for (const clang::Decl *each : declaration->decls())
      if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(each);
          variable != nullptr && !variable->isStaticLocal() && variable->getInit() != nullptr &&
          variable->getInit()->IgnoreImplicit()->IgnoreParenCasts() == made.node)
        return variable->getNameAsString();
  const auto *assignment = llvm::dyn_cast<clang::BinaryOperator>(whole.node);
  if (assignment == nullptr || !is_pure(*assignment->getLHS()))
    return std::nullopt;
  const auto where = span_of(assignment->getLHS()->getSourceRange(), made.context());
  return where ? std::optional(text_of(*where, files)) : std::nullopt;
}

} // namespace sheath::rewrite::memory
