#include "codegen/cpu/vector/shape.hpp"

#include <llvm/IR/Constants.h>

namespace sheath::codegen::cpu {

shapes::shapes(llvm::Function &item, const variant &how, schedule &order) : order_(order), width_(how.width) {
  const unsigned gang_bits = llvm::Log2_32(how.width);
  known_[item.getArg(item_parameter::local_id)] = {shape::certainty::exact, 1, gang_bits};
  known_[item.getArg(item_parameter::local_size)] = {shape::certainty::exact, 0,
                                                     how.layout == gangs::fill_rows ? gang_bits : 0};
  known_[item.getArg(item_parameter::local_number)] = {shape::certainty::exact, 1,
                                                       how.layout == gangs::cover_rows ? 0 : gang_bits};

  // Everything starts as uniform as it can be. Divergent branches make phis vary, which makes more branches diverge.
  for (bool changed = true; changed;) {
    changed = false;
    for (const llvm::BasicBlock *block : order.blocks())
      for (const llvm::Instruction &instruction : *block)
        changed |= !instruction.getType()->isVoidTy() && refine(instruction);
    if (changed)
      order.update([&](const llvm::BasicBlock &block) { return diverges(block); });
  }
}

bool shapes::refine(const llvm::Instruction &instruction) {
  const shape found = derive(instruction).result;
  const auto [place, is_new] = known_.try_emplace(&instruction, found);
  const shape old = place->second;
  shape joined{std::max(old.kind, found.kind), old.stride, std::min(old.zeros, found.zeros)};
  if (joined.is_varying() || old.stride != found.stride)
    joined = {};
  place->second = joined;
  return is_new || joined != old;
}

shape shapes::of(const llvm::Value *value) const {
  if (const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(value))
    return {shape::certainty::exact, 0, constant->getValue().countr_zero()};
  return known_.lookup_or(value, shape{shape::certainty::exact});
}

bool shapes::diverges(const llvm::BasicBlock &block) const {
  const auto *branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
  return branch != nullptr && branch->isConditional() && !of(branch->getCondition()).is_uniform();
}

bool is_plain(const llvm::Instruction &access) {
  const std::uint64_t bits = access.getDataLayout().getTypeSizeInBits(llvm::getLoadStoreType(&access));
  return !access.isAtomic() && !access.isVolatile() && llvm::isPowerOf2_64(bits) && bits >= 8 && bits <= 64;
}

std::optional<std::int64_t> shapes::step_of(const llvm::Instruction &access) const {
  const shape address = of(llvm::getLoadStorePointerOperand(&access));
  const std::int64_t size = access.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access));
  if (!is_plain(access) || address.is_varying() || address.stride % size != 0)
    return std::nullopt;
  return address.stride / size;
}

std::optional<unsigned> shapes::aligned_bits(const shape &value) const {
  if (!value.is_exact() || value.stride < 0)
    return std::nullopt;
  const unsigned bits = llvm::bit_width(static_cast<std::uint64_t>(span(value)));
  return bits <= value.zeros ? std::optional(bits) : std::nullopt;
}

} // namespace sheath::codegen::cpu
