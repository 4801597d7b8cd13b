#include "codegen/ptx/passes.hpp"

#include "ir/pointer_use.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace sheath::codegen::ptx {

std::optional<ir::kernel> separate_variant(const ir::kernel &kernel) {
  llvm::ValueToValueMapTy unused;
  ir::kernel variant = kernel;
  variant.function = llvm::CloneFunction(kernel.function, unused);
  const std::optional<ir::pointer_uses> uses = ir::trace_pointer_uses(*variant.function);
  const auto is_used = [](abi::access how) { return how != abi::access::none; };
  if (!uses || llvm::count_if(uses->of_parameter, is_used) < 2) {
    variant.function->eraseFromParent();
    return std::nullopt;
  }

  for (llvm::LoadInst *load : uses->unchanging_loads)
    load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(load->getContext(), {}));
  // LLVM moves the accesses of a `noalias` pointer across barriers, as if there were no other work-item.
  for (const auto &[parameter, how] : llvm::zip_equal(variant.function->args(), uses->of_parameter))
    if (how == abi::access::read || (how == abi::access::write && !uses->has_barriers))
      parameter.addAttr(llvm::Attribute::NoAlias);
  llvm::IRBuilder<> builder(&*variant.function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (const auto &[parameter, how] : llvm::zip_equal(variant.function->args(), uses->of_parameter))
    if (is_used(how))
      builder.CreateAlignmentAssumption(variant.function->getDataLayout(), &parameter, abi::separate_alignment);
  return variant;
}

} // namespace sheath::codegen::ptx
