// LLVM 22 writes every `atomicrmw` as a relaxed `atom` of device scope, whatever its order and scope.
#include "codegen/ptx/passes.hpp"

#include "ir/builtins.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::codegen::ptx {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

/// The operations that PTX has, each with the letter of its type. LLVM makes the others of compare-and-swap.
constexpr std::pair<AtomicRMWInst::BinOp, llvm::StringRef> instructions[] = {
    {AtomicRMWInst::Xchg, "exch.b"},   {AtomicRMWInst::Add, "add.u"},  {AtomicRMWInst::Sub, "add.u"},
    {AtomicRMWInst::And, "and.b"},     {AtomicRMWInst::Or, "or.b"},    {AtomicRMWInst::Xor, "xor.b"},
    {AtomicRMWInst::Min, "min.s"},     {AtomicRMWInst::Max, "max.s"},  {AtomicRMWInst::UMin, "min.u"},
    {AtomicRMWInst::UMax, "max.u"},    {AtomicRMWInst::FAdd, "add.f"}, {AtomicRMWInst::UIncWrap, "inc.u"},
    {AtomicRMWInst::UDecWrap, "dec.u"}};

void order_with_fences(AtomicRMWInst &atomic) {
  const AtomicOrdering order = atomic.getOrdering();
  llvm::IRBuilder<> builder(&atomic);
  if (llvm::isReleaseOrStronger(order))
    builder.CreateFence(order == AtomicOrdering::SequentiallyConsistent ? order : AtomicOrdering::Release,
                        atomic.getSyncScopeID());
  builder.SetInsertPoint(atomic.getNextNode());
  if (llvm::isAcquireOrStronger(order))
    builder.CreateFence(AtomicOrdering::Acquire, atomic.getSyncScopeID());
  atomic.setOrdering(AtomicOrdering::Monotonic);
}

void widen_to_system(AtomicRMWInst &atomic) {
  const auto *row = llvm::find_if(instructions, [&](const auto &each) { return each.first == atomic.getOperation(); });
  llvm::Type *type = atomic.getType();
  const unsigned bits = type->getScalarSizeInBits();
  if (row == std::end(instructions) || (bits != 32 && bits != 64))
    return;

  llvm::IRBuilder<> builder(&atomic);
  llvm::Value *operand = atomic.getValOperand();
  if (atomic.getOperation() == AtomicRMWInst::Sub)
    operand = builder.CreateNeg(operand);
  const std::string kind(1, (type->isFloatingPointTy() ? "fd" : "rl")[bits / 64]);
  auto *assembly =
      llvm::InlineAsm::get(llvm::FunctionType::get(type, {builder.getPtrTy(), type}, false),
                           ("atom.relaxed.sys." + row->second + llvm::Twine(bits) + " $0, [$1], $2;").str(),
                           "=" + kind + ",l," + kind + ",~{memory}", true);
  llvm::Value *address = builder.CreateAddrSpaceCast(atomic.getPointerOperand(), builder.getPtrTy());
  atomic.replaceAllUsesWith(builder.CreateCall(assembly, {address, operand}));
  atomic.eraseFromParent();
}

} // namespace

void lower_atomics(llvm::Function &entry) {
  llvm::SmallVector<llvm::Instruction *> atomics;
  for (llvm::Instruction &instruction : llvm::instructions(entry))
    if (instruction.isAtomic())
      atomics.push_back(&instruction);

  for (llvm::Instruction *instruction : atomics) {
    const abi::scope scope = std::max(ir::scope_of(*instruction), abi::scope::work_group); // PTX has none narrower
    llvm::setAtomicSyncScopeID(instruction, ir::sync_scope(entry.getContext(), scope));
    if (auto *update = llvm::dyn_cast<AtomicRMWInst>(instruction)) {
      order_with_fences(*update);
      if (scope == abi::scope::system)
        widen_to_system(*update);
    }
  }
}

} // namespace sheath::codegen::ptx
