// A loop whose step is an argument or the size of the grid has no count that LLVM could unroll it by, and so waits for
// each round's loads in turn. Here it gets a second body of several rounds, which runs while that many are sure to remain.
#include "codegen/guards/guards.hpp"
#include "codegen/ptx/passes.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace sheath::codegen::ptx {
namespace {

constexpr unsigned rounds = 4;

/// `for (counter = ...; counter < limit; counter += step)`, of one block. The limit may be wider than the counter.
struct strided_loop {
  llvm::BasicBlock *before, *body;
  llvm::PHINode *counter;
  llvm::Value *step, *limit;
  llvm::Instruction::CastOps widening;
  bool is_signed;
};

/// Whether it is short, and has loads from buffers that need not wait for the round before.
bool gains(const llvm::BasicBlock &body) {
  constexpr std::size_t largest_body = 48, most_loads = 4;
  const auto is_unchanging = [](const llvm::Instruction &each) {
    return each.hasMetadata(llvm::LLVMContext::MD_invariant_load);
  };
  const auto is_far_load = [](const llvm::Instruction &each) {
    const auto *load = llvm::dyn_cast<llvm::LoadInst>(&each);
    return load != nullptr && load->isSimple() && guards::is_in_buffer(*load->getPointerOperand());
  };
  const auto writes = [](const llvm::Instruction &each) {
    return each.mayWriteToMemory() && !guards::is_gpu_check(each);
  };
  const auto meets_others = [](const llvm::Instruction &each) {
    return llvm::isa<llvm::CallBase>(each) && llvm::cast<llvm::CallBase>(each).isConvergent();
  };
  const std::size_t loads = llvm::count_if(body, is_far_load);
  return body.size() <= largest_body && loads != 0 && loads <= most_loads && llvm::none_of(body, meets_others) &&
         (llvm::none_of(body, writes) || llvm::all_of(llvm::make_filter_range(body, is_far_load), is_unchanging));
}

std::optional<strided_loop> as_strided(const llvm::Loop &loop) {
  using namespace llvm::PatternMatch;
  llvm::BasicBlock *body = loop.getHeader(), *before = loop.getLoopPredecessor();
  const llvm::ICmpInst *test = loop.getLatchCmpInst();
  if (loop.getNumBlocks() != 1 || before == nullptr || test == nullptr ||
      llvm::hasUnrollTransformation(&loop) != llvm::TM_Unspecified || !gains(*body))
    return std::nullopt;
  llvm::CmpInst::Predicate goes_on =
      body->getTerminator()->getSuccessor(0) == body ? test->getPredicate() : test->getInversePredicate();
  llvm::Value *tested = test->getOperand(0), *limit = test->getOperand(1), *step = nullptr;
  if (loop.isLoopInvariant(tested)) {
    std::swap(tested, limit);
    goes_on = llvm::CmpInst::getSwappedPredicate(goes_on);
  }
  if (!loop.isLoopInvariant(limit) || !(llvm::ICmpInst::isLT(goes_on) || llvm::ICmpInst::isLE(goes_on)))
    return std::nullopt;
  for (llvm::PHINode &counter : body->phis()) {
    llvm::Value *next = counter.getIncomingValueForBlock(body);
    if (match(tested, m_ZExtOrSExtOrSelf(m_Specific(next))) &&
        match(next, m_c_Add(m_Specific(&counter), m_Value(step))) && loop.isLoopInvariant(step) &&
        counter.getType()->getScalarSizeInBits() >= 32)
      return strided_loop{before,
                          body,
                          &counter,
                          step,
                          limit,
                          llvm::isa<llvm::SExtInst>(tested) ? llvm::Instruction::SExt : llvm::Instruction::ZExt,
                          llvm::CmpInst::isSigned(goes_on)};
  }
  return std::nullopt;
}

/// A counter below this takes its next steps without passing the limit or wrapping round. With a step that is negative
/// or huge, no counter is.
llvm::Value *early_limit(const strided_loop &loop) {
  namespace id = llvm::Intrinsic;
  llvm::IRBuilder<> builder(loop.before->getTerminator());
  const unsigned own_bits = loop.counter->getType()->getIntegerBitWidth();
  const unsigned bits = loop.limit->getType()->getIntegerBitWidth();
  llvm::Value *limit =
      builder.CreateBinaryIntrinsic(loop.is_signed ? id::smin : id::umin, loop.limit,
                                    builder.getInt(llvm::APInt::getSignedMaxValue(own_bits).zext(bits)));
  llvm::Value *ahead =
      builder.CreateMul(builder.CreateZExt(loop.step, limit->getType()), builder.getIntN(bits, rounds - 1));
  llvm::Value *is_modest =
      builder.CreateICmpULT(loop.step, builder.getInt(llvm::APInt::getSignedMaxValue(own_bits).udiv(rounds)));
  return builder.CreateSelect(
      is_modest, builder.CreateBinaryIntrinsic(loop.is_signed ? id::ssub_sat : id::usub_sat, limit, ahead),
      builder.getInt(loop.is_signed ? llvm::APInt::getSignedMinValue(bits) : llvm::APInt::getZero(bits)));
}

/// Appends copies of `single` to `several`. `copies` then leads from each of its values to that of the last round.
void repeat(const llvm::BasicBlock &single, llvm::BasicBlock &head, llvm::BasicBlock &tail, llvm::BasicBlock &several,
            llvm::ValueToValueMapTy &copies) {
  for (unsigned round = 0; round < rounds; ++round) {
    llvm::SmallVector<llvm::Value *> carried;
    for (llvm::PHINode &each : head.phis()) {
      llvm::Value *next = each.getIncomingValueForBlock(&tail), *copy = copies.lookup(next);
      carried.push_back(round == 0 ? &each : copy != nullptr ? copy : next);
    }
    for (const auto [each, value] : llvm::zip_first(carried, head.phis()))
      copies[&value] = each;
    for (const llvm::Instruction &each : single) {
      llvm::Instruction *copy = each.clone();
      copy->insertInto(&several, several.end());
      llvm::RemapInstruction(copy, copies, llvm::RF_NoModuleLevelChanges | llvm::RF_IgnoreMissingLocals);
      copies[&each] = copy;
    }
    if (round + 1 < rounds)
      several.back().eraseFromParent();
  }
}

void add_second_body(const strided_loop &loop) {
  llvm::Value *limit = early_limit(loop);
  llvm::BasicBlock *head = loop.body;
  llvm::BasicBlock *single = head->splitBasicBlock(head->getFirstNonPHIIt(), "one_round");
  llvm::BasicBlock *tail = single->splitBasicBlock(single->getTerminator(), "rounds_done");
  auto *several = llvm::BasicBlock::Create(head->getContext(), "several_rounds", head->getParent(), single);
  llvm::ValueToValueMapTy copies;
  repeat(*single, *head, *tail, *several, copies);

  llvm::IRBuilder<> builder(tail->getTerminator());
  const auto is_later = [&](const llvm::Use &use) {
    const auto &user = *llvm::cast<llvm::Instruction>(use.getUser());
    return user.getParent() != single && user.getParent() != several &&
           !(user.getParent() == tail && llvm::isa<llvm::PHINode>(user));
  };
  for (llvm::BasicBlock *block : {head, single}) {
    for (llvm::Instruction &each : *block) {
      if (llvm::none_of(each.uses(), is_later))
        continue;
      llvm::PHINode *joined = builder.CreatePHI(each.getType(), 2);
      joined->addIncoming(&each, single);
      joined->addIncoming(copies[&each], several);
      each.replaceUsesWithIf(joined, is_later);
    }
  }
  head->back().eraseFromParent();
  builder.SetInsertPoint(head);
  builder.CreateCondBr(builder.CreateICmp(loop.is_signed ? llvm::CmpInst::ICMP_SLT : llvm::CmpInst::ICMP_ULT,
                                          builder.CreateCast(loop.widening, loop.counter, limit->getType()), limit),
                       several, single);
}

} // namespace

void overlap_strided_loops(llvm::Function &entry) {
  const llvm::DominatorTree dominators(entry);
  const llvm::LoopInfo loops(dominators);
  for (const llvm::Loop *loop : loops.getLoopsInPreorder())
    if (const std::optional<strided_loop> found = as_strided(*loop);
        found && !llvm::isa<llvm::ConstantInt>(found->step))
      add_second_body(*found);
}

} // namespace sheath::codegen::ptx
