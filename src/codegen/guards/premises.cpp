#include "codegen/guards/premises.hpp"

#include "ir/pointer_use.hpp"

#include <sheath/abi/guards.hpp>

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

namespace sheath::codegen::guards {
namespace {

constexpr unsigned deepest_address = 10;

bool is_steady(const llvm::Value *value, const llvm::Loop &loop, unsigned depth = 0) {
  const auto *step = llvm::dyn_cast<llvm::Instruction>(value);
  if (step == nullptr || !loop.contains(step))
    return true;
  return depth < deepest_address && !llvm::isa<llvm::PHINode>(step) && !step->mayReadOrWriteMemory() &&
         llvm::all_of(
             step->operand_values(), [&](const llvm::Value *each) { return is_steady(each, loop, depth + 1); });
}

bool repeats_an_access(const llvm::Loop &loop) {
  bool writes = false, repeats = false;
  for (const llvm::BasicBlock *block : loop.blocks()) {
    for (const llvm::Instruction &instruction : *block) {
      const llvm::Value *address = llvm::getLoadStorePointerOperand(&instruction);
      const auto *buffer =
          address != nullptr ? llvm::dyn_cast<llvm::Argument>(llvm::getUnderlyingObject(address)) : nullptr;
      if (buffer == nullptr || buffer->getType()->getPointerAddressSpace() == ir::space::local)
        continue;
      writes |= instruction.mayWriteToMemory();
      repeats = repeats || is_steady(address, loop);
    }
  }
  return writes && repeats;
}

} // namespace

bool can_be_separate(llvm::Function &kernel, llvm::ArrayRef<unsigned> pointers) {
  const std::optional<ir::pointer_uses> uses = ir::trace_pointer_uses(kernel);
  return uses &&
         llvm::count_if(pointers, [&](unsigned each) { return uses->of_parameter[each] != abi::access::none; }) > 1;
}

bool repeats_an_access(llvm::Function &kernel) {
  const llvm::DominatorTree dominators(kernel);
  const llvm::LoopInfo loops(dominators);
  return llvm::any_of(loops.getLoopsInPreorder(), [](const llvm::Loop *loop) { return repeats_an_access(*loop); });
}

void rely_on(llvm::Function &kernel, llvm::ArrayRef<unsigned> pointers, std::uint32_t premises, bool marks_loads) {
  const std::optional<ir::pointer_uses> uses = premises != 0 ? ir::trace_pointer_uses(kernel) : std::nullopt;
  if (!uses)
    return;
  if (marks_loads)
    for (llvm::LoadInst *load : uses->unchanging_loads)
      load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(load->getContext(), {}));
  llvm::IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (const unsigned each : pointers) {
    const abi::access how = uses->of_parameter[each];
    // LLVM moves the accesses of a `noalias` pointer across barriers, as if there were no other work-item.
    if (how == abi::access::read || (how == abi::access::write && !uses->has_barriers))
      kernel.addParamAttr(each, llvm::Attribute::NoAlias);
    if (how != abi::access::none && (premises & abi::aligned) != 0)
      builder.CreateAlignmentAssumption(kernel.getDataLayout(), kernel.getArg(each), abi::separate_alignment);
  }
}

} // namespace sheath::codegen::guards
