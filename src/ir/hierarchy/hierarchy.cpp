#include "ir/hierarchy/hierarchy.hpp"

#include "ir/builtins.hpp"
#include "ir/hierarchy/leader.hpp"
#include "ir/hierarchy/variables.hpp"
#include "ir/normalise.hpp"
#include "ir/pipes.hpp"

#include <llvm/IR/InstIterator.h>

namespace sheath::ir {
namespace {

/// A GPU has 48 KiB for variables. The rest is for results that are broadcast.
constexpr std::uint64_t most_shared_bytes = 47 << 10;

constexpr llvm::StringLiteral launched_id = "__sheath_launched_id";
constexpr llvm::StringLiteral form = "__sheath_group_form";

llvm::SmallVector<llvm::CallInst *> calls_of(llvm::Function &kernel, llvm::StringRef prefix) {
  llvm::SmallVector<llvm::CallInst *> found;
  for (llvm::Instruction &instruction : llvm::instructions(kernel))
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
      if (call->getCalledOperand()->getName().starts_with(prefix))
        found.push_back(call);
  return found;
}

void replace(llvm::Instruction &old, llvm::Value *by) {
  if (by != nullptr)
    old.replaceAllUsesWith(by);
  old.eraseFromParent();
}

bool is_hierarchical(llvm::Function &kernel) { return !calls_of(kernel, "__sheath_mark_size").empty(); }

/// A collective is written for a group of one here, and would wait for the other lanes.
bool has_collectives(llvm::Function &kernel) {
  return llvm::any_of(llvm::instructions(kernel), [](const llvm::Instruction &each) {
    const auto *call = llvm::dyn_cast<llvm::CallInst>(&each);
    const std::optional<builtin> which = builtin_of(each);
    return which && call->isConvergent() && *which != builtin::precondition && *which != builtin::assumption;
  });
}

/// Proofs then see that the ids lie within the sizes.
void use_launched_sizes(llvm::Function &kernel) {
  llvm::IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (llvm::CallInst *mark : calls_of(kernel, "__sheath_mark_size")) {
    llvm::Value *size = mark->getArgOperand(1);
    if (llvm::isa<llvm::Argument>(size))
      size->replaceAllUsesWith(
          builder.CreateZExt(call(builder, builtin::local_size, mark->getArgOperand(0)), size->getType()));
  }
}

void leave_unmodelled(llvm::Function &kernel) {
  llvm::IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  builder.CreateCall(kernel.getParent()->getOrInsertFunction(
      "parallel_for_work_item in another, or beside a collective", builder.getVoidTy()));
}

} // namespace

void lower_group_builtins(llvm::Function &kernel) {
  for (llvm::CallInst *mark : calls_of(kernel, "__sheath_mark_"))
    mark->getCalledFunction()->setOnlyAccessesInaccessibleMemory();
  const llvm::SmallVector<llvm::CallInst *> ids = calls_of(kernel, launched_id);
  if (!ids.empty() && is_hierarchical(kernel)) {
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(kernel))) {
      const std::optional<builtin> which = builtin_of(instruction);
      if (which == builtin::barrier || which == builtin::sub_group_barrier)
        replace(instruction, nullptr);
      else if (which == builtin::local_id || which == builtin::lane || which == builtin::local_size)
        replace(instruction, llvm::ConstantInt::get(instruction.getType(), which == builtin::local_size ? 1 : 0));
    }
  }
  for (llvm::CallInst *id : ids) {
    llvm::IRBuilder<> builder(id);
    replace(*id, call(builder, builtin::local_id, id->getArgOperand(0)));
  }
}

void choose_group_form(llvm::Function &kernel, abi::group_form wanted) {
  const llvm::SmallVector<llvm::CallInst *> questions = calls_of(kernel, form);
  if (questions.empty())
    return;
  const item_scopes scopes(kernel);
  const bool can_spread = is_hierarchical(kernel) && scopes.is_regular() && !has_collectives(kernel);
  if (wanted == abi::group_form::exact && !can_spread)
    leave_unmodelled(kernel);
  if (!can_spread ||
      (wanted == abi::group_form::spread && (shared_bytes(kernel, scopes) > most_shared_bytes || uses_pipes(kernel))))
    wanted = abi::group_form::serial;

  if (wanted == abi::group_form::exact)
    use_launched_sizes(kernel);
  for (llvm::CallInst *each : questions)
    replace(*each, llvm::ConstantInt::get(each->getType(), static_cast<unsigned>(wanted)));
  if (wanted != abi::group_form::serial) {
    fold_and_promote(kernel);
    place_variables(kernel, item_scopes(kernel));
    run_group_scope_once(kernel);
  }
  for (llvm::CallInst *mark : calls_of(kernel, "__sheath_mark_"))
    replace(*mark, nullptr);
  fold_and_promote(kernel);
}

} // namespace sheath::ir
