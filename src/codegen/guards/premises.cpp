#include "codegen/guards/premises.hpp"

#include "codegen/guards/gpu_checks.hpp"
#include "ir/pointer_use.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::codegen::guards {
namespace {

void make_invariant(llvm::LoadInst &load) {
  load.setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(load.getContext(), {}));
}

std::string listed(std::int64_t offset) { return "[" + std::to_string(offset) + "]"; }

} // namespace

bool can_be_separate(llvm::Function &kernel, llvm::ArrayRef<unsigned> pointers) {
  const std::optional<ir::pointer_uses> uses = ir::trace_pointer_uses(kernel);
  return uses &&
         llvm::count_if(pointers, [&](unsigned each) { return uses->of_parameter[each] != abi::access::none; }) > 1;
}

void choose_aligned_pointers(const ir::kernel &kernel, const verify::access_survey &survey,
                             llvm::MutableArrayRef<abi::guarded_pointer> pointers) {
  const llvm::DominatorTree dominators(*kernel.function);
  const llvm::LoopInfo loops(dominators);
  llvm::DenseSet<std::pair<const llvm::Value *, unsigned>> met; // with whether it is written
  llvm::DenseSet<const llvm::Value *> gaining;
  for (const verify::guardable &each : survey.guardables) {
    if (each.at->isAtomic() || each.made.alignment >= abi::separate_alignment)
      continue;
    const bool is_several = llvm::isa<llvm::CallBase>(each.at) || loops.getLoopFor(each.at->getParent()) != nullptr;
    for (const llvm::Value *origin : each.origins)
      if (!met.insert({origin, each.made.writes}).second || is_several)
        gaining.insert(origin);
  }
  for (abi::guarded_pointer &each : pointers)
    each.is_aligned = kernel.parameters[each.argument].kind == abi::argument_kind::pointer &&
                      gaining.contains(kernel.function->getArg(each.argument));
}

void rely_on(const ir::kernel &variant, llvm::ArrayRef<abi::guarded_pointer> pointers, std::uint32_t premises) {
  llvm::Function &kernel = *variant.function;
  const std::optional<ir::pointer_uses> uses =
      (premises & abi::separate) != 0 ? ir::trace_pointer_uses(kernel) : std::nullopt;
  if (!uses)
    return;
  for (llvm::LoadInst *load : uses->unchanging_loads)
    make_invariant(*load);
  std::string unchanging;
  llvm::IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (const abi::guarded_pointer &each : pointers) {
    const abi::access how = uses->of_parameter[each.argument];
    if (how == abi::access::read)
      unchanging += listed(variant.parameters[each.argument].closure_offset);
    // LLVM moves the accesses of a `noalias` pointer across barriers, as if there were no other work-item.
    if (how == abi::access::read || (how == abi::access::write && !uses->has_barriers))
      kernel.addParamAttr(each.argument, llvm::Attribute::NoAlias);
    if (each.is_aligned != 0 && (premises & abi::aligned) != 0)
      builder.CreateAlignmentAssumption(kernel.getDataLayout(), kernel.getArg(each.argument), abi::separate_alignment);
  }
  kernel.addFnAttr(unchanging_attribute, unchanging);
}

void mark_unchanging_loads(llvm::Function &entry) {
  const llvm::StringRef unchanging = entry.getFnAttribute(unchanging_attribute).getValueAsString();
  for (llvm::Instruction &instruction : llvm::instructions(entry))
    if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
        load != nullptr && load->isSimple() && unchanging.contains(listed(key_of(*load->getPointerOperand()).value)))
      make_invariant(*load);
}

} // namespace sheath::codegen::guards
