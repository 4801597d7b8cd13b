// Turns the checks of an optimised entry into branches, behind which the work-item reports its failure and ends.
#include "codegen/guards/gpu_checks.hpp"
#include "codegen/loop_analyses.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

namespace sheath::codegen::guards {
namespace {

/// Where the groups of one block go when they fail.
class way_out : llvm::IRBuilder<> {
public:
  explicit way_out(const gpu_check &any)
      : IRBuilder(llvm::BasicBlock::Create(any.call->getContext(), "report", any.call->getFunction())),
        tag_(CreatePHI(getInt32Ty(), 1)), position_(CreatePHI(getInt64Ty(), 1)) {
    report_and_end(*this, any, tag_, position_);
  }

  /// Replaces the checks by one branch. Which of them failed first is found out only behind it.
  void branch_from(const check_group &group) {
    llvm::Instruction *first = group.members.front().check.call;
    llvm::BasicBlock *before = first->getParent();
    llvm::BasicBlock *after = before->splitBasicBlock(first, "passed");
    auto *failed = llvm::BasicBlock::Create(getContext(), "failed", before->getParent());
    before->back().eraseFromParent();
    SetInsertPoint(before);
    CreateCondBr(CreateAnd(llvm::map_to_vector(group.runs, [&](const check_run &run) { return passes(run); })), after,
                 failed, llvm::MDBuilder(getContext()).createLikelyBranchWeights());
    SetInsertPoint(failed);
    find_first_failure(group);
    CreateBr(tag_->getParent());
    for (const check_group::member &each : group.members)
      each.check.call->eraseFromParent();
  }

private:
  /// A run cannot wrap round from one value that passes to another: `abi::index_margin` lies between.
  llvm::Value *passes(const check_run &run) {
    llvm::Value *span = llvm::ConstantInt::get(run.limit->getType(), run.span);
    llvm::Value *limit = run.span == 0 ? run.limit : CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, run.limit, span);
    if (!run.is_narrow || limit->getType()->isIntegerTy(32))
      return CreateICmpULT(run.least, limit);
    limit = CreateBinaryIntrinsic(llvm::Intrinsic::umin, limit, getInt64(std::uint64_t{1} << 31));
    return CreateICmpULT(CreateTrunc(run.least, getInt32Ty()), CreateTrunc(limit, getInt32Ty()));
  }

  void find_first_failure(const check_group &group) {
    llvm::Value *tag = nullptr, *position = nullptr;
    for (const check_group::member &each : llvm::reverse(group.members)) {
      const check_run &run = group.runs[each.run];
      llvm::Value *value = CreateAdd(run.least, llvm::ConstantInt::get(run.least->getType(), each.distance));
      llvm::Value *fails = CreateICmpUGE(value, run.limit);
      value = CreateZExt(value, getInt64Ty());
      tag = tag == nullptr ? each.check.tag() : CreateSelect(fails, each.check.tag(), tag);
      position = position == nullptr ? value : CreateSelect(fails, value, position);
    }
    tag_->addIncoming(tag, GetInsertBlock());
    position_->addIncoming(position, GetInsertBlock());
  }

  llvm::PHINode *tag_, *position_;
};

/// For each block that has any.
std::vector<std::vector<check_group>> groups_of(llvm::Function &entry) {
  loop_analyses known(entry);
  std::vector<std::vector<check_group>> all;
  for (llvm::BasicBlock &block : entry)
    if (std::vector<check_group> groups = gather_checks(block, known.evolution); !groups.empty())
      all.push_back(std::move(groups));
  return all;
}

} // namespace

void finish_gpu_checks(llvm::Function &entry) {
  if (gpu_checks_of(entry).empty())
    return;
  llvm::removeUnreachableBlocks(entry);
  erase_needless_checks(entry);
  lift_checks(entry);
  entry.removeFnAttr(llvm::Attribute::Memory); // what the optimiser found out no longer holds
  for (const std::vector<check_group> &groups : groups_of(entry)) {
    way_out failed(groups.front().members.front().check);
    for (const check_group &group : llvm::reverse(groups)) // so that no split moves more than the rest of one group
      failed.branch_from(group);
  }
}

} // namespace sheath::codegen::guards
