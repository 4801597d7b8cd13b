#include "codegen/cpu/vector/row_pairs.hpp"

#include "codegen/cpu/traps.hpp"
#include "codegen/cpu/vector/gang.hpp"
#include "spaces/infer/typing.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace sheath::codegen::cpu {
namespace {

using llvm::Instruction;
using llvm::Value;

constexpr unsigned search_depth = 12;

class row_splitter {
public:
  explicit row_splitter(llvm::Function &item)
      : item_(item), x_(item.getArg(item_parameter::local_id)), y_(item.getArg(item_parameter::local_id + 1)),
        number_(item.getArg(item_parameter::local_number)), builder_(item.getContext()) {}

  bool run() {
    recognise_numbers();
    std::vector<Instruction *> dependent;
    for (Instruction &each : llvm::instructions(item_))
      if (Value *subject = subject_of(each); subject != nullptr && (follows(subject, x_) || follows(subject, y_)))
        dependent.push_back(&each);
    spaces::inference known;
    if (llvm::none_of(dependent, [&](Instruction *each) {
          const Value *address = llvm::getLoadStorePointerOperand(each);
          return address != nullptr && follows(subject_of(*each), y_) &&
                 known.of_kernel(item_).row_of(*address).spaces != spaces::local;
        }))
      return false;
    llvm::for_each(dependent, [&](Instruction *each) { split(*each); });

    builder_.SetInsertPoint(item_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    x_->replaceAllUsesWith(builder_.CreateAnd(number_, paired_row - 1));
    y_->replaceAllUsesWith(builder_.CreateLShr(number_, llvm::Log2_32(paired_row)));
    item_.getArg(item_parameter::local_size)->replaceAllUsesWith(builder_.getInt32(paired_row));
    return true;
  }

private:
  static Value *subject_of(Instruction &instruction) {
    Value *address = llvm::getLoadStorePointerOperand(&instruction);
    return address != nullptr ? address : trap_condition(instruction);
  }

  /// The library works out a work-item's number from its ids, to find its sub-group.
  void recognise_numbers() {
    using namespace llvm::PatternMatch;
    const auto size = [&](unsigned axis) { return m_Specific(item_.getArg(item_parameter::local_size + axis)); };
    Value *z = item_.getArg(item_parameter::local_id + 2);
    const auto row = m_CombineOr(m_Specific(y_), m_c_Add(m_c_Mul(m_Specific(z), size(1)), m_Specific(y_)));
    for (Instruction &each : llvm::instructions(item_))
      if (match(&each, m_c_Add(m_c_Mul(row, size(0)), m_Specific(x_))))
        each.replaceAllUsesWith(number_);
    z->replaceAllUsesWith(builder_.getInt32(0));
  }

  bool follows(Value *value, Value *id, unsigned depth = search_depth) {
    if (value == id || depth == 0 || !is_cheap(*value))
      return value == id;
    if (const auto known = follows_.find({value, id}); known != follows_.end())
      return known->second;
    const bool found = llvm::any_of(llvm::cast<Instruction>(value)->operands(),
                                    [&](Value *operand) { return follows(operand, id, depth - 1); });
    return follows_[{value, id}] = found;
  }

  Value *for_row(Value *value, llvm::DenseMap<Value *, Value *> &copies) {
    if (copies.contains(value) || !(follows(value, x_) || follows(value, y_)))
      return copies.lookup_or(value, value);
    Instruction *copy = llvm::cast<Instruction>(value)->clone();
    for (llvm::Use &operand : copy->operands())
      operand = for_row(operand, copies);
    return copies[value] = builder_.Insert(copy);
  }

  void split(Instruction &original) {
    builder_.SetInsertPoint(&original);
    Value *lane = builder_.CreateAnd(number_, abi::sub_group_size - 1);
    Value *first_row = builder_.CreateShl(builder_.CreateLShr(number_, llvm::Log2_32(abi::sub_group_size)), 1);
    Instruction *ends[2];
    llvm::SplitBlockAndInsertIfThenElse(builder_.CreateICmpULT(lane, builder_.getInt32(paired_row)),
                                        original.getIterator(), &ends[0], &ends[1]);
    builder_.SetInsertPoint(&original);
    llvm::PHINode *result = original.use_empty() ? nullptr : builder_.CreatePHI(original.getType(), 2);
    for (const unsigned row : {0, 1}) {
      builder_.SetInsertPoint(ends[row]);
      llvm::DenseMap<Value *, Value *> copies{
          {x_, builder_.CreateSub(lane, builder_.getInt32(row * paired_row), "", true, true)},
          {y_, builder_.CreateAdd(first_row, builder_.getInt32(row), "", true, true)}};
      Instruction *copy = original.clone();
      for (llvm::Use &operand : copy->operands())
        if (operand == subject_of(original) || trap_condition(original) != nullptr)
          operand = for_row(operand, copies);
      builder_.Insert(copy);
      if (result != nullptr)
        result->addIncoming(copy, copy->getParent());
    }
    if (result != nullptr)
      original.replaceAllUsesWith(result);
    original.eraseFromParent();
  }

  llvm::Function &item_;
  Value *x_;
  Value *y_;
  Value *number_;
  llvm::IRBuilder<> builder_;
  llvm::DenseMap<std::pair<Value *, Value *>, bool> follows_;
};

} // namespace

bool pair_rows(llvm::Function &item) { return row_splitter(item).run(); }

} // namespace sheath::codegen::cpu
