// A branch after a load would keep the next load from starting before that one has arrived. So on a GPU a check only
// decides whether its access is made, and the work-item goes on to the next place where it is cheap to stop.
#include "codegen/guards/checks.hpp"
#include "codegen/guards/gpu_exits.hpp"
#include "codegen/loop_analyses.hpp"
#include "ir/builtins.hpp"
#include "ir/origins.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace sheath::codegen::guards {
namespace {

/// A loop with at most this many rounds may run to its end after a failure.
constexpr unsigned most_unwatched_rounds = 4096;
/// A loop that may wait for others asks this seldom whether one of them has failed, since that crosses the bus.
constexpr unsigned rounds_between_polls = 1024;
/// ptxas unrolls no loop that has a second exit, so LLVM is asked to, for loops of up to this many instructions.
constexpr unsigned rounds_unrolled = 4;
constexpr std::size_t largest_unrolled_loop = 200;
constexpr std::uint64_t widest_diverted_load = 128;

bool is_wait(const llvm::Instruction &instruction) {
  const std::optional<ir::builtin> which = ir::builtin_of(instruction);
  return which && *which >= ir::builtin::barrier && *which <= ir::builtin::ballot;
}

bool sees_others(const llvm::Instruction &instruction) {
  return is_wait(instruction) || ((instruction.isAtomic() || instruction.isVolatile()) && !instruction.use_empty());
}

template <class Predicate>
bool has(const llvm::Loop &loop, Predicate is_wanted) {
  return llvm::any_of(loop.blocks(), [&](llvm::BasicBlock *block) { return llvm::any_of(*block, is_wanted); });
}

void ask_to_unroll(llvm::Loop &loop) {
  std::size_t size = 0;
  for (const llvm::BasicBlock *block : loop.blocks())
    size += block->size();
  if (loop.isInnermost() && size <= largest_unrolled_loop &&
      llvm::hasUnrollTransformation(&loop) == llvm::TM_Unspecified)
    llvm::addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", rounds_unrolled);
}

/// The instructions before which a work-item must be able to stop.
struct stops {
  std::vector<llvm::Instruction *> after_failure{}, after_round{}, for_others{};

  explicit stops(llvm::Function &kernel) {
    loop_analyses known(kernel);
    llvm::SmallVector<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>> back_edges;
    llvm::FindFunctionBackedges(kernel, back_edges);
    for (const auto [from, to] : back_edges)
      add_cycle(const_cast<llvm::BasicBlock &>(*from),
                known.dominators.dominates(to, from) ? known.loops.getLoopFor(to) : nullptr, known.evolution);
    for (llvm::Instruction &instruction : llvm::instructions(kernel)) {
      const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (llvm::isa<llvm::ReturnInst>(instruction) || (call != nullptr && call->doesNotReturn()) ||
          (!for_others.empty() && is_wait(instruction)))
        after_failure.push_back(&instruction);
    }
  }

  /// A cycle that is made of jumps has no `loop`.
  void add_cycle(llvm::BasicBlock &last, llvm::Loop *loop, llvm::ScalarEvolution &evolution) {
    if (loop == nullptr) {
      after_failure.push_back(last.getTerminator());
      for_others.push_back(last.getTerminator());
      return;
    }
    if (const unsigned rounds = evolution.getSmallConstantMaxTripCount(loop); rounds - 1 < most_unwatched_rounds)
      return;
    const bool is_counted = !llvm::isa<llvm::SCEVCouldNotCompute>(evolution.getSymbolicMaxBackedgeTakenCount(loop));
    if (!is_counted && has(*loop, sees_others))
      for_others.push_back(last.getTerminator());
    llvm::BasicBlock *before = loop->getLoopPredecessor();
    if (before != nullptr && !has(*loop, [](llvm::Instruction &each) { return as_mark(each).has_value(); }))
      return after_failure.push_back(before->getTerminator());
    after_round.push_back(last.getTerminator());
    if (loop->getExitingBlock() != nullptr && !has(*loop, sees_others))
      ask_to_unroll(*loop);
  }
};

class gpu_checks : llvm::IRBuilder<> {
public:
  gpu_checks(llvm::Function &kernel, const kernel_guards &guarded)
      : IRBuilder(kernel.getContext()), kernel_(kernel), guarded_(guarded) {}

  void lower(llvm::ArrayRef<check_mark> marks) {
    const stops places(kernel_);
    variables_ = {variable(getTrue()), variable(getInt32(0)), variable(getInt64(0))};
    for (llvm::Instruction *place : places.after_round)
      stop_at(*place, true);
    for (llvm::Instruction *place : places.after_failure)
      stop_at(*place, false);
    for (llvm::Instruction *place : places.for_others)
      poll_at(*place);

    llvm::MapVector<llvm::Instruction *, llvm::Value *> conditions;
    for (const check_mark &mark : marks) {
      check_by_index(mark, guarded_);
      remember(mark);
      llvm::Instruction *next = mark.call->getNextNode();
      llvm::Value *&condition = conditions[as_mark(*next) ? next->getNextNode() : next];
      condition = condition == nullptr ? mark.passes() : CreateAnd(condition, mark.passes());
      mark.call->eraseFromParent();
    }
    llvm::DenseSet<const llvm::Instruction *> diverted; // chosen first, since either change hides origins
    for (const auto &[access, condition] : conditions)
      if (can_divert(*access))
        diverted.insert(access);
    for (const auto &[access, condition] : llvm::reverse(conditions))
      diverted.contains(access) ? divert_unless(*access, condition) : skip_unless(*access, condition);
  }

private:
  llvm::Value *variable(llvm::Value *initial) {
    SetInsertPointPastAllocas(&kernel_);
    llvm::Value *made = CreateAlloca(initial->getType());
    CreateStore(initial, made);
    return made;
  }

  failure_state state() {
    return {CreateLoad(getInt1Ty(), variables_.is_sound), CreateLoad(getInt32Ty(), variables_.tag),
            CreateLoad(getInt64Ty(), variables_.position)};
  }

  void stop_at(llvm::Instruction &place, bool ends_round) {
    SetInsertPoint(&place);
    mark_exit(*this, state(), guarded_, ends_round);
  }

  void poll_at(llvm::Instruction &place) {
    llvm::Value *counter = variable(getInt32(0));
    SetInsertPoint(&place);
    llvm::Value *round = CreateAdd(CreateLoad(getInt32Ty(), counter), getInt32(1));
    CreateStore(round, counter);
    SetInsertPoint(llvm::SplitBlockAndInsertIfThen(CreateIsNull(CreateAnd(round, rounds_between_polls - 1)),
                                                   place.getIterator(), false));
    const auto [record, code] = header_of(kernel_, guarded_.pointers.size());
    llvm::Value *abandoned = CreatePtrAdd(CreateIntToPtr(record, getPtrTy(ir::space::global)),
                                          getInt64(offsetof(abi::failed_check, abandoned)));
    llvm::Value *is_abandoned = CreateICmpEQ(CreateLoad(getInt64Ty(), abandoned, true), code);
    llvm::Instruction *end = llvm::SplitBlockAndInsertIfThen(is_abandoned, GetInsertPoint(), true);
    SetInsertPoint(end);
    CreateRetVoid();
    end->eraseFromParent();
  }

  /// Until a check fails, each overwrites the one before. That way none of this waits for the check's own result.
  void remember(const check_mark &mark) {
    SetInsertPoint(mark.call);
    const failure_state old = state();
    CreateStore(CreateSelect(old.is_sound, mark.tag(), old.tag), variables_.tag);
    CreateStore(CreateSelect(old.is_sound, mark.position(), old.position), variables_.position);
    CreateStore(CreateAnd(old.is_sound, mark.passes()), variables_.is_sound);
  }

  bool can_divert(llvm::Instruction &access) {
    auto *load = llvm::dyn_cast<llvm::LoadInst>(&access);
    const auto is_buffer = [](const llvm::Value *origin) {
      const auto *parameter = llvm::dyn_cast<llvm::Argument>(origin);
      return parameter != nullptr && !parameter->hasByValAttr() &&
             parameter->getType()->getPointerAddressSpace() != ir::space::local;
    };
    return load != nullptr && load->isSimple() && load->getAlign() <= widest_diverted_load &&
           kernel_.getDataLayout().getTypeStoreSize(load->getType()) <= widest_diverted_load &&
           llvm::all_of(origins_.origins_of(load->getPointerOperand()), is_buffer);
  }

  /// A load that must not be made reads some zeros instead.
  void divert_unless(llvm::Instruction &load, llvm::Value *condition) {
    constexpr llvm::StringRef name = "sheath_zeros";
    llvm::Module &module = *kernel_.getParent();
    llvm::Type *type = llvm::ArrayType::get(getInt8Ty(), widest_diverted_load);
    llvm::Constant *zeros = module.getOrInsertGlobal(name, type, [&] {
      auto *made = new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage,
                                            llvm::Constant::getNullValue(type), name, nullptr,
                                            llvm::GlobalValue::NotThreadLocal, ir::space::global, true);
      made->setAlignment(llvm::Align(widest_diverted_load));
      return made;
    });
    SetInsertPoint(&load);
    llvm::Value *address = load.getOperand(0);
    load.setOperand(0, CreateSelect(condition, address, CreateAddrSpaceCast(zeros, address->getType())));
  }

  void skip_unless(llvm::Instruction &access, llvm::Value *condition) {
    llvm::BasicBlock *before = access.getParent();
    llvm::Instruction *end = llvm::SplitBlockAndInsertIfThen(condition, access.getIterator(), false);
    access.moveBefore(end->getIterator());
    if (access.use_empty())
      return;
    SetInsertPoint(end->getSuccessor(0)->begin());
    llvm::PHINode *result = CreatePHI(access.getType(), 2);
    access.replaceAllUsesWith(result);
    result->addIncoming(&access, end->getParent());
    result->addIncoming(llvm::Constant::getNullValue(access.getType()), before);
  }

  llvm::Function &kernel_;
  const kernel_guards &guarded_;
  ir::origin_finder origins_;
  failure_state variables_{};
};

} // namespace

void lower_checks_for_gpu(llvm::Function &kernel, const kernel_guards &guarded) {
  if (const std::vector<check_mark> marks = marks_of(kernel); !marks.empty())
    gpu_checks(kernel, guarded).lower(marks);
}

} // namespace sheath::codegen::guards
