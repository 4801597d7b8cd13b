#include "ir/promote.hpp"

#include "ir/first_values.hpp"
#include "ir/hierarchy/scopes.hpp"

#include <llvm/Analysis/PtrUseVisitor.h>
#include <llvm/IR/IRBuilder.h>

namespace sheath::ir {
namespace {

/// A variable that may be unset stays in memory if one read takes more of it than this.
constexpr std::uint64_t most_unset_bytes = 4096;

/// Follows a variable's address to the accesses at constant offsets.
class access_finder : public llvm::PtrUseVisitor<access_finder> {
public:
  access_finder(const llvm::DataLayout &layout, std::uint64_t size, const item_scopes &scopes)
      : PtrUseVisitor(layout), size_(size), scopes_(scopes) {}

  bool overruns = false;
  bool is_stored = false;           ///< where it goes from there shows only once that other variable is promoted
  bool is_written_by_items = false; ///< in a `parallel_for_work_item`
  bool is_indexed = false;          ///< at an offset that is not constant
  llvm::SmallVector<variable_bytes> reads;

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): that is how LLVM's visitors are extended
  void visitLoadInst(llvm::LoadInst &load) { read(DL.getTypeStoreSize(load.getType())); }
  void visitStoreInst(llvm::StoreInst &store) {
    is_written_by_items |= scopes_.contains(&store) && U->getOperandNo() == llvm::StoreInst::getPointerOperandIndex();
    if (U->getOperandNo() == llvm::StoreInst::getPointerOperandIndex())
      check(DL.getTypeStoreSize(store.getValueOperand()->getType()));
    else
      is_stored = true;
  }
  void visitMemIntrinsic(llvm::MemIntrinsic &bulk) {
    is_written_by_items |= scopes_.contains(&bulk) && U == &bulk.getRawDestUse();
    const auto *length = llvm::dyn_cast<llvm::ConstantInt>(bulk.getLength());
    if (U != &bulk.getRawDestUse())
      read(length != nullptr ? length->getZExtValue() : 0);
    else if (length != nullptr)
      check(length->getZExtValue());
  }
  void visitPHINode(llvm::PHINode &choice) { choose(choice); }
  void visitSelectInst(llvm::SelectInst &choice) { choose(choice); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

private:
  void check(std::uint64_t bytes) {
    overruns |= IsOffsetKnown && bytes != 0 && (bytes > size_ || Offset.ugt(size_ - bytes));
    is_indexed |= !IsOffsetKnown;
  }

  void read(std::uint64_t bytes) {
    check(bytes);
    if (IsOffsetKnown && !overruns)
      reads.push_back({Offset.getZExtValue(), Offset.getZExtValue() + bytes});
  }

  /// What follows a choice is visited with only one of its offsets.
  void choose(llvm::Instruction &choice) {
    reads.push_back({0, size_});
    enqueueUsers(choice);
  }

  std::uint64_t size_;
  const item_scopes &scopes_;
};

} // namespace

void promote_variables(llvm::Function &function, pass_runner &passes) {
  for (std::size_t stored_before = SIZE_MAX; stored_before != 0;) {
    std::size_t stored = 0;
    const item_scopes scopes(function);
    first_values unset;
    llvm::SmallVector<llvm::Instruction *> pins; // a variable whose address becomes an integer is left alone
    for (llvm::Instruction &instruction : function.getEntryBlock()) {
      auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (variable == nullptr || !variable->isStaticAlloca())
        continue;
      access_finder finder(function.getDataLayout(), *variable->getAllocationSize(function.getDataLayout()), scopes);
      const bool escapes = finder.visitPtr(*variable).isEscaped();
      const bool needs_values = !escapes && !finder.is_indexed && may_be_unset(*variable);
      const auto is_long = [](variable_bytes each) { return each.end - each.begin > most_unset_bytes; };
      stored += finder.is_stored ? 1 : 0;
      if (finder.overruns || finder.is_stored || (finder.is_written_by_items && !scopes.owns(*variable)) ||
          (needs_values && llvm::any_of(finder.reads, is_long)))
        pins.push_back(new llvm::PtrToIntInst(variable, llvm::Type::getInt64Ty(function.getContext()), "",
                                              std::next(variable->getIterator())));
      else if (needs_values)
        unset.give(*variable, finder.reads);
    }
    passes.run(function, "sroa<modify-cfg>");
    for (llvm::Instruction *pin : pins)
      pin->eraseFromParent();
    stored_before = stored < stored_before ? stored : 0;
  }
}

} // namespace sheath::ir
