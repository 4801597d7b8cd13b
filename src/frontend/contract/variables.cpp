#include "frontend/contract/variables.hpp"

#include "frontend/contract/marks.hpp"
#include "ir/normalise.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace sheath::frontend::contract {
namespace {

constexpr llvm::StringLiteral pin_name = "__sheath_pin";

using value_list = llvm::SmallVector<const llvm::Value *>;

/// The blocks of the clauses that speak of another time than that of their place.
block_set displaced_blocks(llvm::Function &function, const specification &contracts) {
  const llvm::DominatorTree dominators(function);
  block_set found;
  for (const llvm::Instruction &each : llvm::instructions(function)) {
    if (mark_of(each) != mark::clause)
      continue;
    const clause &source = contracts.clauses[index_of(llvm::cast<llvm::CallBase>(each))];
    if ((source.is == role::postcondition && !source.is_of_barrier) || llvm::StringRef(source.text).contains("\\old"))
      found.insert_range(blocks_behind(each, dominators));
  }
  return found;
}

value_list objects_of(const llvm::Value *address) {
  value_list found;
  llvm::getUnderlyingObjects(address, found, nullptr, 0);
  return found;
}

/// Null unless it is a load or a copy.
const llvm::Value *source_of(const llvm::Instruction &instruction) {
  if (const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction))
    return copy->getRawSource();
  return llvm::isa<llvm::LoadInst>(instruction) ? instruction.getOperand(0) : nullptr;
}

/// What is volatile is not promoted.
void set_pinned(llvm::Instruction &read, bool is_pinned) {
  if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&read))
    load->setVolatile(is_pinned);
  else
    llvm::cast<llvm::MemIntrinsic>(read).setVolatile(llvm::ConstantInt::getBool(read.getContext(), is_pinned));
}

/// Whether a variable may be reached in a way that does not show yet. To LLVM, a pinned read would be one.
bool escapes(const llvm::Value &variable) {
  struct : llvm::CaptureTracker {
    bool has_escaped = false;

    void tooManyUses() override { has_escaped = true; }
    Action captured(const llvm::Use *use, llvm::UseCaptureInfo) override {
      has_escaped |= source_of(*llvm::cast<llvm::Instruction>(use->getUser())) == nullptr;
      return ContinueIgnoringReturn;
    }
  } uses;
  llvm::PointerMayBeCaptured(&variable, &uses);
  return uses.has_escaped;
}

/// One call of a function with annotations.
struct activation {
  std::vector<llvm::Instruction *> pinned{};           ///< reads in its own clauses
  llvm::SmallPtrSet<const llvm::Value *, 8> written{}; ///< by its code, and by that of the functions that it calls
};

activation follow(llvm::Instruction &entry, const block_set &contracts) {
  activation found;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 32> seen;
  llvm::SmallVector<std::pair<llvm::Instruction *, int>> starts{{entry.getNextNode(), 0}};
  while (!starts.empty()) {
    auto [at, depth] = starts.pop_back_val();
    for (; at != nullptr && depth >= 0; at = at->getNextNode()) {
      depth += int{mark_of(*at) == mark::enter} - int{mark_of(*at) == mark::leave};
      if (!contracts.contains(at->getParent()) && at->mayWriteToMemory() && !at->isLifetimeStartOrEnd()) {
        for (const llvm::Value *each : at->operand_values())
          if (each->getType()->isPointerTy() && each != source_of(*at))
            found.written.insert_range(objects_of(each));
      } else if (depth == 0 && at->isVolatile() && source_of(*at) != nullptr) {
        found.pinned.push_back(at);
      }
      for (unsigned index = 0; at->isTerminator() && index < at->getNumSuccessors(); ++index)
        if (seen.insert(at->getSuccessor(index)).second)
          starts.emplace_back(&at->getSuccessor(index)->front(), depth);
    }
  }
  return found;
}

/// Returns whether it let any read go.
bool release_reads(llvm::Function &function) {
  const block_set contracts = blocks_of_contracts(function);
  bool has_released = false;
  for (llvm::Instruction &entry : llvm::instructions(function)) {
    if (mark_of(entry) != mark::enter || contracts.contains(entry.getParent()))
      continue;
    const activation call = follow(entry, contracts);
    const auto is_settled = [&](const llvm::Value *object) {
      return llvm::isa<llvm::AllocaInst>(object) ? !call.written.contains(object) && !escapes(*object)
                                                 : llvm::isa<llvm::Argument, llvm::Constant>(object);
    };
    for (llvm::Instruction *read : call.pinned) {
      if (llvm::all_of(objects_of(source_of(*read)), is_settled)) {
        set_pinned(*read, false);
        has_released = true;
      }
    }
  }
  return has_released;
}

} // namespace

void pin_variables(llvm::Function &helper, const specification &contracts) {
  if (displaced_blocks(helper, contracts).empty())
    return;
  llvm::IRBuilder<> builder(&helper.getEntryBlock(), helper.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (llvm::Argument &each : helper.args())
    if (each.getType()->isPointerTy() && !each.hasByValAttr() && !each.hasStructRetAttr())
      call_mark(builder, pin_name, builder.getVoidTy(), builder.CreatePtrToInt(&each, builder.getInt64Ty()));
}

void unpin_variables(llvm::Function &function, const specification &contracts) {
  const auto pins =
      llvm::filter_to_vector(llvm::make_pointer_range(llvm::instructions(function)), [](const llvm::Instruction *each) {
        const auto *call = llvm::dyn_cast<llvm::CallBase>(each);
        return call != nullptr && call->getCalledOperand()->getName().starts_with(pin_name);
      });
  if (pins.empty())
    return;
  for (llvm::Instruction *each : pins) {
    llvm::Value *address = each->getOperand(0);
    each->eraseFromParent();
    llvm::RecursivelyDeleteTriviallyDeadInstructions(address);
  }
  const block_set displaced = displaced_blocks(function, contracts);
  for (llvm::Instruction &each : llvm::instructions(function))
    if (displaced.contains(each.getParent()) && source_of(each) != nullptr)
      set_pinned(each, true);
  do
    ir::fold_and_promote(function);
  while (release_reads(function));
}

} // namespace sheath::frontend::contract
