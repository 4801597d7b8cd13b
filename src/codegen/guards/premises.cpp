#include "codegen/guards/premises.hpp"

#include "ir/pointer_use.hpp"

#include <sheath/abi/guards.hpp>

#include <llvm/IR/IRBuilder.h>

namespace sheath::codegen::guards {

bool can_be_separate(llvm::Function &kernel, llvm::ArrayRef<unsigned> pointers) {
  const std::optional<ir::pointer_uses> uses = ir::trace_pointer_uses(kernel);
  return uses &&
         llvm::count_if(pointers, [&](unsigned each) { return uses->of_parameter[each] != abi::access::none; }) > 1;
}

void rely_on(llvm::Function &kernel, llvm::ArrayRef<unsigned> pointers, std::uint32_t premises) {
  const std::optional<ir::pointer_uses> uses = premises != 0 ? ir::trace_pointer_uses(kernel) : std::nullopt;
  if (!uses)
    return;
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
