#include "ir/promote.hpp"

#include "ir/hierarchy/scopes.hpp"

#include <llvm/Analysis/PtrUseVisitor.h>
#include <llvm/IR/IRBuilder.h>

namespace sheath::ir {
namespace {

/// Follows a variable's address to the accesses at constant offsets.
class overrun_finder : public llvm::PtrUseVisitor<overrun_finder> {
public:
  overrun_finder(const llvm::DataLayout &layout, std::uint64_t size, const item_scopes &scopes)
      : PtrUseVisitor(layout), size_(size), scopes_(scopes) {}

  bool overruns = false;
  bool is_stored = false;           ///< where it goes from there shows only once that other variable is promoted
  bool is_written_by_items = false; ///< in a `parallel_for_work_item`

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): that is how LLVM's visitors are extended
  void visitLoadInst(llvm::LoadInst &load) { check(DL.getTypeStoreSize(load.getType())); }
  void visitStoreInst(llvm::StoreInst &store) {
    is_written_by_items |= scopes_.contains(&store) && U->getOperandNo() == llvm::StoreInst::getPointerOperandIndex();
    if (U->getOperandNo() == llvm::StoreInst::getPointerOperandIndex())
      check(DL.getTypeStoreSize(store.getValueOperand()->getType()));
    else
      is_stored = true;
  }
  void visitMemIntrinsic(llvm::MemIntrinsic &bulk) {
    is_written_by_items |= scopes_.contains(&bulk) && U == &bulk.getRawDestUse();
    if (const auto *length = llvm::dyn_cast<llvm::ConstantInt>(bulk.getLength()))
      check(length->getZExtValue());
  }
  void visitPHINode(llvm::PHINode &choice) { enqueueUsers(choice); }
  void visitSelectInst(llvm::SelectInst &choice) { enqueueUsers(choice); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

private:
  void check(std::uint64_t bytes) {
    overruns |= IsOffsetKnown && bytes != 0 && (bytes > size_ || Offset.ugt(size_ - bytes));
  }

  std::uint64_t size_;
  const item_scopes &scopes_;
};

} // namespace

void promote_variables(llvm::Function &function, pass_runner &passes) {
  for (std::size_t stored_before = SIZE_MAX; stored_before != 0;) {
    std::size_t stored = 0;
    const item_scopes scopes(function);
    llvm::SmallVector<llvm::Instruction *> pins; // a variable whose address becomes an integer is left alone
    for (llvm::Instruction &instruction : function.getEntryBlock()) {
      auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (variable == nullptr || !variable->isStaticAlloca())
        continue;
      overrun_finder finder(function.getDataLayout(), *variable->getAllocationSize(function.getDataLayout()), scopes);
      finder.visitPtr(*variable);
      stored += finder.is_stored ? 1 : 0;
      if (finder.overruns || finder.is_stored || (finder.is_written_by_items && !scopes.owns(*variable)))
        pins.push_back(new llvm::PtrToIntInst(variable, llvm::Type::getInt64Ty(function.getContext()), "",
                                              std::next(variable->getIterator())));
    }
    passes.run(function, "sroa<modify-cfg>");
    for (llvm::Instruction *pin : pins)
      pin->eraseFromParent();
    stored_before = stored < stored_before ? stored : 0;
  }
}

} // namespace sheath::ir
