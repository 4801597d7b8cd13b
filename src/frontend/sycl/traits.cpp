#include "frontend/sycl/traits.hpp"

#include <clang/AST/Attr.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace sheath::frontend {
namespace {

void add_new(std::vector<abi::trait> &all, const abi::trait &one) {
  if (!llvm::is_contained(all, one))
    all.push_back(one);
}

void add_annotations(std::vector<abi::trait> &all, const clang::Decl &annotated) {
  for (const clang::AnnotateAttr *note : annotated.specific_attrs<clang::AnnotateAttr>()) {
    clang::Expr::EvalResult given;
    if (note->getAnnotation() != "sheath.trait" || note->args_size() != 1 ||
        !(*note->args_begin())->EvaluateAsRValue(given, annotated.getASTContext()) || !given.Val.isStruct())
      continue;
    const auto field = [&](unsigned index) { return given.Val.getStructField(index).getInt().getZExtValue(); };
    add_new(all, {static_cast<abi::trait_kind>(field(0)), field(1), field(2), field(3)});
  }
}

void add_own(std::vector<abi::trait> &all, const clang::FunctionDecl &function) {
  add_annotations(all, *function.getMostRecentDecl());
  if (const auto *body = llvm::dyn_cast_if_present<clang::CompoundStmt>(function.getBody()))
    for (const clang::Stmt *statement : body->body())
      if (const auto *declarations = llvm::dyn_cast<clang::DeclStmt>(statement))
        add_annotations(all, **declarations->decl_begin());
}

} // namespace

const std::vector<abi::trait> &trait_finder::traits_of(const llvm::Function &function) {
  const auto [entry, is_new] = known_.try_emplace(&function);
  if (!is_new)
    return entry->second;
  std::vector<abi::trait> all;
  if (const clang::FunctionDecl *written = unit_.declaration_of(function))
    add_own(all, *written);
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction); call && call->getCalledFunction() != nullptr)
      for (const abi::trait &each : traits_of(*call->getCalledFunction()))
        add_new(all, each);
  return entry->second = std::move(all);
}

} // namespace sheath::frontend
