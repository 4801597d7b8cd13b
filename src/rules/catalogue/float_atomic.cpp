// No floating-point result depends on the order in which atomic operations happen.
#include "rules/catalogue.hpp"

namespace sheath::rules {
namespace {

/// The values that `value` is computed from, without going back into an earlier round of a loop.
llvm::SetVector<const llvm::Value *> sources_of(const llvm::Value &value) {
  llvm::SetVector<const llvm::Value *> sources;
  sources.insert(&value);
  for (std::size_t index = 0; index < sources.size(); ++index)
    if (const auto *each = llvm::dyn_cast<llvm::Instruction>(sources[index]);
        each != nullptr && !llvm::isa<llvm::PHINode, llvm::LoadInst>(each))
      sources.insert_range(llvm::make_filter_range(each->operand_values(), llvm::IsaPred<llvm::Instruction>));
  return sources;
}

/// Whether a compare-and-swap stores a sum or a product of the value that it expects.
bool rounds_old_value(const llvm::AtomicCmpXchgInst &exchange) {
  const llvm::SetVector<const llvm::Value *> old = sources_of(*exchange.getCompareOperand());
  return llvm::any_of(sources_of(*exchange.getNewValOperand()), [&](const llvm::Value *each) {
    const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(each);
    const bool rounds =
        llvm::isa<llvm::BinaryOperator>(each) || (call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::fma);
    return rounds && each->getType()->isFPOrFPVectorTy() &&
           llvm::any_of(sources_of(*each), [&](const llvm::Value *source) { return old.contains(source); });
  });
}

} // namespace

void check_float_atomic(const subject &program, findings &out) {
  program.for_each_instruction(out, [&](const llvm::Instruction &instruction, const report::location &where) {
    const auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
    const auto *exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction);
    if ((update != nullptr &&
         llvm::is_contained({llvm::AtomicRMWInst::FAdd, llvm::AtomicRMWInst::FSub}, update->getOperation())) ||
        (exchange != nullptr && rounds_old_value(*exchange)))
      out.violated(where,
                   "floating-point sums round differently in each order, and the order of atomics changes from run "
                   "to run; add integers, or reduce in a fixed order");
  });
}

} // namespace sheath::rules
