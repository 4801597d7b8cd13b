#include "spaces/infer/rules.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstVisitor.h>

namespace sheath::spaces {
namespace {

using llvm::Instruction;

/// A remainder or a mask below this says how an address is aligned, and no more.
constexpr std::uint64_t largest_alignment = 1 << 16;

bool gives_misalignment(const llvm::BinaryOperator &operation) {
  const auto *limit = llvm::dyn_cast<llvm::ConstantInt>(operation.getOperand(1));
  return limit != nullptr && limit->getValue().ule(largest_alignment) &&
         llvm::is_contained({Instruction::And, Instruction::URem, Instruction::SRem}, operation.getOpcode());
}

/// The operand that is the address, if the result is one. A wrong guess only makes the result `unknown`.
std::optional<unsigned> base_of(llvm::BinaryOperator &operation) {
  if (!llvm::is_contained({Instruction::Add, Instruction::Sub, Instruction::And, Instruction::Or, Instruction::Xor},
                          operation.getOpcode()))
    return std::nullopt;
  const auto is_offset = [](const llvm::Value *side) {
    const auto *step = llvm::dyn_cast<Instruction>(side);
    return llvm::isa<llvm::ConstantInt, llvm::ZExtInst, llvm::SExtInst>(side) ||
           (step != nullptr && (step->getOpcode() == Instruction::Mul || step->isShift()));
  };
  const llvm::Value *right = operation.getOperand(1);
  const bool is_right = is_offset(operation.getOperand(0)) || llvm::isa<llvm::PtrToIntOperator>(right);
  return operation.isCommutative() && is_right ? 1 : 0;
}

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): that is how LLVM's visitors are extended
class rules : public llvm::InstVisitor<rules, type> {
public:
  rules(typing &types, const inference &known)
      : types_(types), held_(types.held), layout_(types.function.getDataLayout()), known_(known) {}

  void bind(const llvm::Argument &formal) {
    if (formal.hasByValAttr() && !types_.is_kernel)
      by_value_.emplace_back(&formal, held_.parameter_type(formal));
    const bool is_origin = formal.hasByValAttr() || (types_.is_kernel && formal.getType()->isPointerTy());
    give(formal, is_origin ? held_.address_of(formal) : held_.parameter_type(formal));
  }

  /// Returns whether any type has grown.
  bool apply(llvm::ArrayRef<const llvm::BasicBlock *> blocks) {
    for (const auto &[formal, original] : by_value_)
      held_.copy(types_.of(*formal), original, size_of(formal->getParamByValType()), *formal);
    for (const llvm::BasicBlock *block : blocks)
      for (const Instruction &each : *block)
        give(each, visit(const_cast<Instruction &>(each)));
    const bool has_changed = held_.take_change();
    return std::exchange(has_grown_, false) || has_changed;
  }

  type visitAllocaInst(llvm::AllocaInst &variable) { return held_.address_of(variable); }
  type visitCallBase(llvm::CallBase &call) { return type_of_call(call, types_, known_, has_grown_); }
  type visitCmpInst(llvm::CmpInst & /*comparison*/) { return {}; }
  type visitSwitchInst(llvm::SwitchInst & /*choice*/) { return {}; }
  type visitFreezeInst(llvm::FreezeInst &copy) { return operand(copy, 0); }
  type visitPHINode(llvm::PHINode &choice) { return any_of(choice.incoming_values()); }
  type visitSelectInst(llvm::SelectInst &choice) { return any_of(llvm::drop_begin(choice.operands())); }

  type visitReturnInst(llvm::ReturnInst &exit) {
    has_grown_ |= types_.result.add(any_of(exit.operands()));
    held_.show_to_caller(types_.result);
    return {};
  }

  type visitCastInst(llvm::CastInst &cast) {
    return is_word(*cast.getSrcTy()) && is_word(*cast.getDestTy()) ? operand(cast, 0) : visitInstruction(cast);
  }

  type visitGetElementPtrInst(llvm::GetElementPtrInst &step) {
    if (!step.getType()->isPointerTy() || llvm::isa<llvm::ConstantPointerNull>(step.getPointerOperand()))
      return visitInstruction(step);
    return operand(step, 0).moved(offsets_of(llvm::cast<llvm::GEPOperator>(step), layout_));
  }

  type visitBinaryOperator(llvm::BinaryOperator &operation) {
    if (!is_word(*operation.getType()))
      return visitInstruction(operation);
    if (gives_misalignment(operation))
      return type(object_id::number);
    const std::optional<unsigned> base = base_of(operation);
    type result = base ? type() : type(object_id::number);
    for (const unsigned side : {0, 1})
      result.add(held_.in_role(operand(operation, side), side == base ? role::base : role::addend));
    // Both ends of a distance escape, since either can be made of the other.
    if (base && llvm::is_contained(llvm::map_range(result, [](auto &each) { return each.object; }), object_id::unknown))
      held_.let_escape(result);
    return result;
  }

  type visitExtractValueInst(llvm::ExtractValueInst &part) {
    const std::uint64_t offset = offset_of(part.getAggregateOperand()->getType(), part.getIndices());
    return operand(part, 0).slots(offset, offset + size_of(part.getType()));
  }

  type visitInsertValueInst(llvm::InsertValueInst &whole) {
    const std::uint64_t offset = offset_of(whole.getType(), whole.getIndices());
    const std::uint64_t end = offset + size_of(whole.getInsertedValueOperand()->getType());
    const type before = operand(whole, 0);
    type after = before.slots(0, offset);
    after.add(operand(whole, 1).slots(0, UINT64_MAX, offset));
    after.add(before.slots(end, UINT64_MAX, end));
    return after;
  }

  type visitLoadInst(llvm::LoadInst &read) { return load(operand(read, 0), *read.getType(), read); }

  type visitStoreInst(llvm::StoreInst &write) {
    store(operand(write, 1), write.getOperandUse(0));
    return {};
  }

  type visitAtomicCmpXchgInst(llvm::AtomicCmpXchgInst &exchange) {
    store(operand(exchange, 0), exchange.getOperandUse(2));
    return load(operand(exchange, 0), *exchange.getNewValOperand()->getType(), exchange);
  }

  type visitAtomicRMWInst(llvm::AtomicRMWInst &update) {
    const type address = operand(update, 0);
    const type old = load(address, *update.getType(), update);
    if (update.getOperation() == llvm::AtomicRMWInst::Xchg || !is_word(*update.getType())) {
      store(address, update.getOperandUse(1));
    } else {
      held_.store(address, word, held_.in_role(old, role::base));
      held_.store(address, word, held_.in_role(operand(update, 1), role::addend));
      held_.let_escape(operand(update, 1));
    }
    return old;
  }

  /// Whatever has no rule takes addresses apart, and may put any together.
  type visitInstruction(Instruction &other) {
    for (const llvm::Use &each : other.operands())
      if (llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(each) || is_word(*each->getType()))
        held_.let_escape(addresses_in(each));
    return is_word(*other.getType()) ? type(object_id::number) : type();
  }

private:
  type operand(const Instruction &user, unsigned index) { return types_.of(user.getOperandUse(index)); }

  template <class Uses>
  type any_of(Uses &&choices) {
    type all;
    for (const llvm::Use &each : choices)
      all.add(types_.of(each));
    return all;
  }

  type addresses_in(const llvm::Use &used) {
    const auto *vector = llvm::dyn_cast<llvm::ConstantVector>(used);
    return vector != nullptr ? any_of(vector->operands()) : types_.of(*used.get());
  }

  void give(const llvm::Value &value, const type &found) {
    if (found.empty())
      return;
    const llvm::Type &written = *value.getType();
    const unsigned declared =
        written.isPointerTy() ? spaces_of_type(written, *types_.function.getParent()) : all_spaces;
    has_grown_ |= types_.values[&value].add(found.narrowed(declared));
  }

  std::uint64_t size_of(llvm::Type *written) const { return layout_.getTypeStoreSize(written); }

  std::uint64_t offset_of(llvm::Type *whole, llvm::ArrayRef<unsigned> indices) const {
    std::uint64_t offset = 0;
    for (const unsigned index : indices) {
      auto *record = llvm::dyn_cast<llvm::StructType>(whole);
      whole = whole->getContainedType(record != nullptr ? index : 0);
      offset += record != nullptr ? layout_.getStructLayout(record)->getElementOffset(index)
                                  : index * layout_.getTypeAllocSize(whole);
    }
    return offset;
  }

  type load(const type &address, llvm::Type &written, const Instruction &reader) {
    type whole;
    for (const piece &each : pieces_of(written, layout_))
      if (each.is_word)
        whole.add(held_.load(address.moved({each.offset}), reader).slots(0, 1, each.offset));
      else
        held_.read_as_data(address.moved({each.offset}), each.bytes);
    return whole;
  }

  void store(const type &address, const llvm::Use &value) {
    const auto *fixed = llvm::dyn_cast<llvm::Constant>(value);
    const type data(fixed != nullptr && fixed->isNullValue() ? object_id::null : object_id::foreign);
    if (llvm::isa<llvm::UndefValue>(value))
      return;
    if (!is_word(*value->getType()) && !value->getType()->isAggregateType())
      held_.let_escape(addresses_in(value));
    const type whole = types_.of(value);
    for (const piece &each : pieces_of(*value->getType(), layout_))
      held_.store(address.moved({each.offset}), each.bytes,
                  each.is_word ? whole.slots(each.offset, each.offset + 1) : data);
  }

  typing &types_;
  memory &held_;
  const llvm::DataLayout &layout_;
  const inference &known_;
  std::vector<std::pair<const llvm::Argument *, type>> by_value_; ///< each with the caller's original
  bool has_grown_ = false;
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

} // namespace

type filled(llvm::Type &written, object_id object, const llvm::DataLayout &layout) {
  type whole;
  for (const piece &each : pieces_of(written, layout))
    if (each.is_word)
      whole.add(target{object, static_cast<unsigned>(each.offset)});
  return whole;
}

std::unique_ptr<typing> solve(const llvm::Function &function, bool is_kernel, const inference &known) {
  auto types = std::make_unique<typing>(function, is_kernel);
  rules each(*types, known);
  for (const llvm::Argument &formal : function.args())
    each.bind(formal);
  const auto blocks = llvm::to_vector(llvm::ReversePostOrderTraversal<const llvm::Function *>(&function));
  while (each.apply(blocks)) {
  }
  return types;
}

} // namespace sheath::spaces
