// A structure that is passed by value and indexed by a variable would be copied to each work-item's stack, at a cost
// that grows with its size. If nothing changes the copy, the closure itself can be read.
#include "codegen/ptx/passes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PtrUseVisitor.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::codegen::ptx {
namespace {

/// Whether this is a variable that nothing writes to, as SROA makes of a structure's padding.
bool is_padding(const llvm::Value &source) {
  return llvm::isa<llvm::AllocaInst>(source) && llvm::all_of(source.uses(), [](const llvm::Use &use) {
           const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(use.getUser());
           return copy != nullptr ? &use == &copy->getRawSourceUse()
                                  : llvm::isa<llvm::LifetimeIntrinsic>(use.getUser());
         });
}

/// Finds out whether all that is written to a variable comes from the closure, at one distance.
class copy_finder : public llvm::PtrUseVisitor<copy_finder> {
public:
  explicit copy_finder(llvm::Argument &closure)
      : PtrUseVisitor(closure.getParent()->getDataLayout()), closure_(closure) {}

  std::optional<std::int64_t> start; ///< in the closure
  llvm::SmallSetVector<llvm::Instruction *, 8> needless;

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): that is how LLVM's visitors are extended
  void visitStoreInst(llvm::StoreInst &store) {
    auto *load = llvm::dyn_cast<llvm::LoadInst>(store.getValueOperand()->stripPointerCasts());
    if (load == nullptr || U->getOperandNo() != llvm::StoreInst::getPointerOperandIndex())
      return PI.setAborted(&store);
    note_copy(store, load->getPointerOperand());
  }
  void visitMemIntrinsic(llvm::MemIntrinsic &bulk) {
    auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&bulk);
    if (copy == nullptr)
      return PI.setAborted(&bulk);
    if (U == &bulk.getRawDestUse() && is_padding(*copy->getRawSource()))
      needless.insert(&bulk);
    else if (U == &bulk.getRawDestUse())
      note_copy(bulk, copy->getRawSource());
  }
  void visitIntrinsicInst(llvm::IntrinsicInst &call) {
    if (!call.isLifetimeStartOrEnd())
      return PI.setAborted(&call);
    needless.insert(&call);
  }
  void visitPHINode(llvm::PHINode &choice) { follow_choice(choice); }
  void visitSelectInst(llvm::SelectInst &choice) { follow_choice(choice); }
  void visitLoadInst(llvm::LoadInst &load) {
    if (!load.isSimple())
      PI.setAborted(&load);
  }
  void visitICmpInst(llvm::ICmpInst & /*comparison*/) {}
  void visitInstruction(llvm::Instruction &other) { PI.setAborted(&other); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

private:
  void follow_choice(llvm::Instruction &choice) {
    IsOffsetKnown = false;
    enqueueUsers(choice);
  }

  void note_copy(llvm::Instruction &write, llvm::Value *source) {
    std::int64_t from = 0;
    if (!IsOffsetKnown || llvm::GetPointerBaseWithConstantOffset(source, from, DL) != &closure_ ||
        start.value_or(from - Offset.getSExtValue()) != from - Offset.getSExtValue())
      return PI.setAborted(&write);
    start = from - Offset.getSExtValue();
    needless.insert(&write);
  }

  llvm::Argument &closure_;
};

bool read_in_place(llvm::AllocaInst &variable, llvm::Argument &closure) {
  const llvm::DataLayout &layout = variable.getDataLayout();
  const std::optional<llvm::TypeSize> size = variable.getAllocationSize(layout);
  copy_finder finder(closure);
  if (const auto found = finder.visitPtr(variable); found.isAborted() || found.isEscaped() || !finder.start || !size)
    return false;
  const std::int64_t start = *finder.start;
  if (start < 0 || start + size->getFixedValue() > layout.getTypeAllocSize(closure.getParamByValType()) ||
      llvm::commonAlignment(*closure.getParamAlign(), start) < variable.getAlign())
    return false;
  for (llvm::Instruction *each : finder.needless)
    each->eraseFromParent();
  llvm::IRBuilder<> builder(&variable);
  variable.replaceAllUsesWith(builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), &closure, start));
  variable.eraseFromParent();
  return true;
}

} // namespace

void remove_closure_copies(llvm::Function &entry) {
  // A copy of a copy shows only once the first has gone.
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    llvm::SmallVector<llvm::AllocaInst *> variables;
    for (llvm::Instruction &each : llvm::instructions(entry))
      if (auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&each))
        variables.push_back(variable);
    for (llvm::AllocaInst *variable : variables)
      has_changed |= read_in_place(*variable, *entry.getArg(0));
  }
}

} // namespace sheath::codegen::ptx
