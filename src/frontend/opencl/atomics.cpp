// The atomic functions of OpenCL C 1.2 (`atomic_add`, `atom_add`) and of 2.0 (`atomic_fetch_add_explicit`).
#include "frontend/opencl/lower.hpp"

#include <llvm/ADT/StringSwitch.h>

namespace sheath::frontend::opencl {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

struct ordering {
  AtomicOrdering order = AtomicOrdering::Monotonic;
  abi::scope scope = abi::scope::device;
};

/// How a function of OpenCL C 2.0 orders memory, if that is constant. Whatever is not relaxed counts as the strongest.
std::optional<ordering> explicit_ordering(call_site &site, unsigned first_order, unsigned orders) {
  // By the values of `memory_scope`. The size of a sub-group is the device's choice, so that scope is not modelled.
  constexpr abi::scope scopes[] = {abi::scope::work_item, abi::scope::work_group, abi::scope::device,
                                   abi::scope::system};
  ordering found{AtomicOrdering::SequentiallyConsistent};
  if (site.call.arg_size() > first_order)
    if (const auto *order = llvm::dyn_cast<llvm::ConstantInt>(site.argument(first_order)); order && order->isZero())
      found.order = AtomicOrdering::Monotonic;
  if (site.call.arg_size() > first_order + orders) {
    const auto *scope = llvm::dyn_cast<llvm::ConstantInt>(site.arguments().back());
    if (scope == nullptr || scope->getZExtValue() >= std::size(scopes))
      return std::nullopt;
    found.scope = scopes[scope->getZExtValue()];
  }
  return found;
}

llvm::Value *change(call_site &site, llvm::StringRef name, llvm::Value *operand, ordering how) {
  const bool is_float = operand->getType()->isFloatingPointTy();
  const auto operation = llvm::StringSwitch<AtomicRMWInst::BinOp>(name)
                             .Cases({"add", "inc"}, is_float ? AtomicRMWInst::FAdd : AtomicRMWInst::Add)
                             .Cases({"sub", "dec"}, is_float ? AtomicRMWInst::FSub : AtomicRMWInst::Sub)
                             .Cases({"xchg", "exchange"}, AtomicRMWInst::Xchg)
                             .Case("and", AtomicRMWInst::And)
                             .Case("or", AtomicRMWInst::Or)
                             .Case("xor", AtomicRMWInst::Xor)
                             .Case("min", is_float          ? AtomicRMWInst::FMin
                                          : is_signed(site) ? AtomicRMWInst::Min
                                                            : AtomicRMWInst::UMin)
                             .Case("max", is_float          ? AtomicRMWInst::FMax
                                          : is_signed(site) ? AtomicRMWInst::Max
                                                            : AtomicRMWInst::UMax)
                             .Default(AtomicRMWInst::BAD_BINOP);
  return operation == AtomicRMWInst::BAD_BINOP
             ? nullptr
             : site.atomic(operation, site.argument(0), operand, how.scope, how.order);
}

/// The value found is written back to `expected`. Where the exchange succeeds, that changes nothing.
llvm::Value *compare_exchange(call_site &site, ordering how) {
  llvm::Type *bits = site.getIntNTy(site.layout().getTypeSizeInBits(site.argument(2)->getType()));
  llvm::Value *expected = site.CreateLoad(bits, site.argument(1));
  llvm::Value *old = site.compare_exchange(site.argument(0), expected, site.argument(2), how.scope, how.order);
  site.CreateStore(old, site.argument(1));
  return site.CreateICmpEQ(old, expected);
}

llvm::Value *lower_explicit(call_site &site, llvm::StringRef name) {
  const bool compares = name.starts_with("compare_exchange");
  const unsigned operands = compares ? 3 : name == "load" || name.starts_with("flag") ? 1 : 2;
  const std::optional<ordering> how = explicit_ordering(site, operands, compares ? 2 : 1);
  if (!how)
    return nullptr;
  const llvm::SyncScope::ID scope = ir::sync_scope(site.getContext(), how->scope);
  if (name == "load") {
    llvm::LoadInst *load = site.CreateLoad(site.type(), site.argument(0));
    load->setAtomic(how->order, scope);
    return load;
  }
  if (name == "store" || name == "flag_clear") {
    llvm::StoreInst *store = site.CreateStore(name == "store" ? site.argument(1) : site.getInt32(0), site.argument(0));
    store->setAtomic(how->order, scope);
    return store;
  }
  if (name == "flag_test_and_set")
    return site.CreateIsNotNull(change(site, "exchange", site.getInt32(1), *how));
  if (compares) // a weak one may fail for no reason, which its caller must treat like any other failure
    return compare_exchange(site, *how);
  name.consume_front("fetch_");
  return change(site, name, site.argument(1), *how);
}

} // namespace

llvm::Value *lower_atomic(call_site &site) {
  llvm::StringRef name = site.name;
  if ((!name.consume_front("atomic_") && !name.consume_front("atom_")) || site.call.arg_empty())
    return nullptr;
  if (name == "init")
    return site.CreateStore(site.argument(1), site.argument(0));
  name.consume_back("_explicit");
  if (site.call.getCalledOperand()->getName().contains("U7_Atomic"))
    return lower_explicit(site, name);
  if (name == "cmpxchg")
    return site.compare_exchange(site.argument(0), site.argument(1), site.argument(2), abi::scope::device);
  if (site.type()->isVoidTy())
    return nullptr;
  return change(site, name, site.call.arg_size() > 1 ? site.argument(1) : llvm::ConstantInt::get(site.type(), 1), {});
}

} // namespace sheath::frontend::opencl
