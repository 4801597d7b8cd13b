#include "rewrite/memory/memory.hpp"

#include "frontend/diagnostics.hpp"
#include "rewrite/contracts.hpp"
#include "rewrite/memory/automatic.hpp"
#include "rewrite/memory/pairs.hpp"
#include "rewrite/skipped_branches.hpp"
#include "rewrite/syntax.hpp"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace sheath::rewrite {
namespace {

using namespace memory;

/// Lists the copies that the model has no step for, or none that can be edited.
class other_copies : public clang::DynamicRecursiveASTVisitor {
public:
  other_copies(const survey &program, const llvm::DenseSet<const step *> &listed, editor &edits) : edits_(edits) {
    ShouldVisitTemplateInstantiations = true;
    for (const step *each : program.steps)
      if (each->kind == action::copy)
        reached_[host::location_of(*each)] |= listed.contains(each);
    for (const auto &unit : program.units()) {
      context_ = &unit->getASTContext();
      for (clang::Decl *each : context_->getTranslationUnitDecl()->noload_decls())
        if (is_users(each->getLocation(), *context_))
          TraverseDecl(each);
    }
  }

  bool VisitCallExpr(clang::CallExpr *call) override {
    if (call->getDirectCallee() == nullptr || !call->getDirectCallee()->getNameAsString().starts_with("cudaMemcpy"))
      return true;
    report::location where = frontend::location_of(call->getBeginLoc(), context_->getSourceManager());
    const auto known = reached_.find(where);
    if (known == reached_.end() || !known->second)
      edits_.note(
          "kept-copy", std::move(where),
          known == reached_.end()
              ? "this copy stays: it never runs, or runs only where the model of the host program does not follow"
              : "this copy stays: it is in a macro's definition, or in a function that is not always followed");
    return true;
  }

private:
  editor &edits_;
  const clang::ASTContext *context_ = nullptr;
  std::map<report::location, bool> reached_; ///< whether each is listed already
};

/// With `may_reorder`, a program whose host objects must first be moved up gets only that, and `is_done` stays false.
llvm::Expected<changes> change(const tree &program, memory_model wanted, bool may_reorder, bool &is_done) {
  if (may_reorder && contracts_in(program) == contracts::on_host) {
    is_done = true;
    return changes{.findings = {{"memory.contracts",
                                 wanted == memory_model::automatic ? report::severity::note : report::severity::refused,
                                 "buffers stay where they are, because a contract in the host code may tell them apart",
                                 {program.sources.front().path}}}};
  }
  auto surveyed = survey_of(program);
  if (!surveyed && wanted == memory_model::automatic) { // a later pass reads this after all, or says why not
    llvm::consumeError(surveyed.takeError());
    is_done = true;
    return changes{};
  }
  if (!surveyed)
    return surveyed.takeError();
  is_done = *surveyed == nullptr;
  if (is_done)
    return changes{};
  const survey &known = **surveyed;
  const bool unified = wanted == memory_model::unified;
  editor edits(known, unified);
  if (wanted != memory_model::automatic && may_reorder && make_host_objects_first(known, edits))
    return std::move(edits).finish();
  is_done = true;
  const auto listed =
      wanted == memory_model::automatic ? choose_for_each_buffer(known, edits) : merge_pairs(known, unified, edits);
  const other_copies rest(known, listed, edits);
  changes all = std::move(edits).finish();
  if (!all.edits.empty())
    llvm::append_range(all.edits, block_skipped_branches(
                                      program, known.model(),
                                      llvm::map_to_vector(known.units(), [](const auto &unit) { return unit.get(); })));
  return all;
}

} // namespace

std::vector<pass> change_memory(memory_model wanted) {
  if (wanted == memory_model::traditional)
    return {};
  const auto is_done = std::make_shared<bool>();
  return {[=](const tree &program) { return change(program, wanted, true, *is_done); },
          [=](const tree &program) -> llvm::Expected<changes> {
            return *is_done ? changes{} : change(program, wanted, false, *is_done);
          }};
}

std::vector<pass> change_memory_checked(memory_model wanted) {
  std::vector<pass> passes = change_memory(wanted);
  passes.emplace_back(check_compiles);
  return passes;
}

} // namespace sheath::rewrite
