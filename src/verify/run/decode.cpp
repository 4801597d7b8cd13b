#include "ir/maths.hpp"
#include "verify/run/code.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

#include <numeric>

namespace sheath::verify::run {
namespace {

using llvm::Instruction;

struct pending_jump {
  const llvm::BasicBlock *from;
  const llvm::BasicBlock *to;
  slot count; ///< of iterations, if `to` is a loop's header
};

/// An instruction on vectors or structs becomes an operation for each lane. One that only moves lanes becomes none.
class decoder {
public:
  decoder(const llvm::Function &function, const llvm::DataLayout &layout, object_finder object_of)
      : layout_(layout), object_of_(object_of), loops_(llvm::DominatorTree(const_cast<llvm::Function &>(function))) {
    constant({});
    for (const llvm::Argument &argument : function.args())
      result.arguments.push_back(known_[&argument] = fresh(argument.getType()));
    for (const llvm::BasicBlock *block : llvm::ReversePostOrderTraversal(&function)) {
      starts_[block] = result.operations.size();
      for (const Instruction &instruction : *block) {
        current_ = &instruction;
        slots made = decode(instruction);
        known_[&instruction] = std::move(made);
      }
    }
    for (const pending_jump &each : jumps_)
      result.edges.push_back(edge_of(each));
  }

  code result;

private:
  slot constant(value content) {
    result.frame.push_back(content);
    return result.frame.size() - 1;
  }

  slots repeated(llvm::Type *type, value content) { return slots(lanes_of(type, layout_).size(), constant(content)); }

  slots fresh(llvm::Type *type) {
    slots made(lanes_of(type, layout_).size());
    std::ranges::generate(made, [&] { return constant({}); });
    return made;
  }

  slots slots_of(const llvm::Value *operand) {
    if (const auto found = known_.find(operand); found != known_.end())
      return found->second;
    llvm::SmallVector<value, 4> values;
    append_constant(*llvm::cast<llvm::Constant>(operand), layout_, object_of_, values);
    slots made;
    for (const value &each : values)
      made.push_back(constant(each));
    return known_[operand] = made;
  }

  slot operand(unsigned index) { return slots_of(current_->getOperand(index)).front(); }
  scalar_type type_of(const llvm::Value *scalar) const { return lanes_of(scalar->getType(), layout_).front().type; }

  slot emit(operation step) {
    step.result = constant({});
    step.source = current_;
    result.operations.push_back(step);
    return step.result;
  }

  slots effect(const operation &step) {
    const slot made = emit(step);
    return slots(lanes_of(current_->getType(), layout_).size(), made);
  }

  slot equals(slot a, slot b) {
    return emit({.what = action::compare, .detail = llvm::CmpInst::ICMP_EQ, .operands = {a, b}});
  }

  /// The same operation on each lane of the first `count` operands. A scalar operand serves every lane.
  slots by_lane(action what, std::uint32_t detail, unsigned count) {
    llvm::SmallVector<slots, 3> operands;
    for (unsigned index = 0; index < count; ++index)
      operands.push_back(slots_of(current_->getOperand(index)));
    slots made;
    for (const auto [index, each] : llvm::enumerate(lanes_of(current_->getType(), layout_))) {
      operation step{
          .what = what, .type = each.type, .operand_type = type_of(current_->getOperand(0)), .detail = detail};
      for (const auto [place, lanes] : llvm::enumerate(operands))
        step.operands[place] = lanes[std::min(index, lanes.size() - 1)];
      made.push_back(emit(step));
    }
    return made;
  }

  slots reinterpret() {
    slots from = slots_of(current_->getOperand(0));
    const unsigned from_bits = type_of(current_->getOperand(0)).bits;
    const unsigned to_bits = type_of(current_).bits;
    if (from_bits == to_bits)
      return from;
    if (from_bits == 0 || to_bits == 0)
      return repeated(current_->getType(), {.is_unknown = true});
    const auto combine = [&](unsigned opcode, slot a, slot b, unsigned bits = 64) {
      return emit({.what = action::binary,
                   .type = {.bits = static_cast<std::uint8_t>(bits)},
                   .detail = opcode,
                   .operands = {a, b}});
    };
    slots made(lanes_of(current_->getType(), layout_).size(), 0);
    for (unsigned bit = 0; bit < from_bits * from.size(); bit += std::gcd(from_bits, to_bits)) {
      const slot piece = combine(Instruction::LShr, from[bit / from_bits], constant({bit % from_bits}));
      const slot placed = combine(Instruction::Shl, piece, constant({bit % to_bits}));
      made[bit / to_bits] = combine(Instruction::Or, made[bit / to_bits], placed, to_bits);
    }
    return made;
  }

  slots address(const llvm::GetElementPtrInst &element) {
    llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4> scaled;
    llvm::APInt fixed(64, 0);
    if (element.getType()->isVectorTy() || !element.collectOffset(layout_, 64, scaled, fixed))
      return repeated(element.getType(), {.is_unknown = true});
    operation step{.what = action::offset, .type = type_of(&element)};
    slot pointer = operand(0);
    for (const auto &[index, scale] : scaled) {
      step.operand_type = type_of(index);
      step.operands = {pointer, slots_of(index).front()};
      step.immediate = scale.getSExtValue();
      pointer = emit(step);
    }
    if (fixed.isZero())
      return {pointer};
    return {emit({.what = action::offset,
                  .type = step.type,
                  .operands = {pointer, constant({fixed.getZExtValue()})},
                  .immediate = 1})};
  }

  slots transfer(action what, const llvm::Value &content, slot pointer) {
    const slots stored = what == action::store ? slots_of(&content) : slots();
    slots made;
    for (const auto [index, each] : llvm::enumerate(lanes_of(content.getType(), layout_))) {
      const bool is_modelled = each.type.bits != 0 && !(content.getType()->isVectorTy() && each.type.bits % 8 != 0);
      made.push_back(emit({.what = is_modelled ? what : action::stop,
                           .type = each.type,
                           .operands = {pointer, stored.empty() ? 0 : stored[index]},
                           .immediate = static_cast<std::int64_t>(each.offset)}));
    }
    return made;
  }

  /// The number of lanes before the member that `path` names.
  std::size_t lanes_before(llvm::Type *type, llvm::ArrayRef<unsigned> path) const {
    std::size_t count = 0;
    for (const unsigned index : path) {
      for (unsigned before = 0; before < index; ++before)
        count += lanes_of(type->getContainedType(type->isStructTy() ? before : 0), layout_).size();
      type = type->getContainedType(type->isStructTy() ? index : 0);
    }
    return count;
  }

  slots move_lanes() {
    slots lanes = slots_of(current_->getOperand(0));
    llvm::Type *whole = current_->getOperand(0)->getType();
    if (const auto *member = llvm::dyn_cast<llvm::ExtractValueInst>(current_))
      return slots(llvm::ArrayRef(lanes).slice(lanes_before(whole, member->getIndices()),
                                               lanes_of(member->getType(), layout_).size()));
    if (const auto *member = llvm::dyn_cast<llvm::InsertValueInst>(current_)) {
      llvm::copy(slots_of(member->getOperand(1)), lanes.begin() + lanes_before(whole, member->getIndices()));
      return lanes;
    }
    lanes.append(slots_of(current_->getOperand(1)));
    slots made;
    for (const int index : llvm::cast<llvm::ShuffleVectorInst>(current_)->getShuffleMask())
      made.push_back(index < 0 ? 0 : lanes[index]);
    return made;
  }

  slots vector_element(bool inserts) {
    slots lanes = slots_of(current_->getOperand(0));
    const auto *fixed = llvm::dyn_cast<llvm::ConstantInt>(current_->getOperand(inserts ? 2 : 1));
    slot chosen = inserts ? operand(1) : constant({.is_unknown = true});
    const auto choose = [&](std::size_t index, slot if_named, slot otherwise) {
      if (fixed != nullptr)
        return fixed->equalsInt(index) ? if_named : otherwise;
      return emit({.what = action::select,
                   .operands = {equals(operand(inserts ? 2 : 1), constant({index})), if_named, otherwise}});
    };
    for (const auto [index, each] : llvm::enumerate(lanes)) {
      if (inserts)
        each = choose(index, chosen, each);
      else
        chosen = choose(index, each, chosen);
    }
    return inserts ? lanes : slots{chosen};
  }

  std::int64_t list(slots members) {
    result.lists.push_back(std::move(members));
    return static_cast<std::int64_t>(result.lists.size()) - 1;
  }

  slot counter_of(const llvm::Loop *loop) {
    const auto [entry, is_new] = counters_.try_emplace(loop);
    return is_new ? entry->second = constant({}) : entry->second;
  }

  slots builtin(const llvm::CallBase &call, ir::builtin which) {
    operation step{.what = action::builtin, .detail = static_cast<std::uint32_t>(which)};
    for (unsigned index = 0; index < call.arg_size(); ++index)
      step.operands[index] = operand(index);
    if (which == ir::builtin::barrier || which == ir::builtin::grid_barrier) {
      slots counters;
      for (const llvm::Loop *loop = loops_.getLoopFor(call.getParent()); loop != nullptr; loop = loop->getParentLoop())
        counters.push_back(counter_of(loop));
      step.immediate = list(counters);
    }
    result.has_annotations |= which == ir::builtin::precondition || which == ir::builtin::assumption;
    return effect(step);
  }

  slots call(const llvm::CallBase &call) {
    if (const std::optional<ir::builtin> which = ir::builtin_of(call))
      return builtin(call, *which);
    if (llvm::isa<llvm::MemIntrinsic>(call))
      return effect({.what = llvm::isa<llvm::MemSetInst>(call) ? action::fill : action::copy,
                     .operands = {operand(0), operand(1), operand(2)}});
    const llvm::StringRef name = call.getCalledOperand()->getName();
    if (call.getIntrinsicID() == llvm::Intrinsic::trap || name == "__assert_fail")
      return effect({.what = action::trap});
    if (name == ir::async_copy_name || name == ir::async_wait_name) {
      slots operands;
      for (unsigned index = 0; index < call.arg_size(); ++index)
        operands.push_back(operand(index));
      return effect(
          {.what = name == ir::async_copy_name ? action::async_copy : action::async_wait, .immediate = list(operands)});
    }
    if (ir::is_texel(call))
      return repeated(call.getType(), {});

    const auto is_like_result = [&](const llvm::Value *each) { return each->getType() == call.getType(); };
    const bool is_pure = call.doesNotAccessMemory() || ir::is_maths_function(name);
    if (is_pure && call.getType()->isFPOrFPVectorTy() && call.arg_size() - 1 < 2 &&
        llvm::all_of(call.args(), is_like_result))
      if (const std::optional<std::uint32_t> function = maths_function(name))
        return by_lane(action::maths, *function, call.arg_size());
    if (llvm::isa<llvm::IntrinsicInst>(call) && is_pure && call.arg_size() - 1 < 3 && !call.getType()->isStructTy() &&
        llvm::none_of(call.args(), [](const llvm::Value *each) { return each->getType()->isMetadataTy(); }))
      return by_lane(action::intrinsic, call.getIntrinsicID(), call.arg_size());
    if (!call.onlyAccessesInaccessibleMemory() && !call.isLifetimeStartOrEnd() && name != "printf")
      emit({});
    return repeated(call.getType(), {.is_unknown = true});
  }

  /// A jump back to a loop's header also counts the iteration.
  void jump(const llvm::BasicBlock *target, slot condition) {
    slot count = 0;
    if (const llvm::Loop *loop = loops_.getLoopFor(target); loops_.isLoopHeader(target) && loop->contains(current_))
      count = emit({.what = action::binary, .detail = Instruction::Add, .operands = {counter_of(loop), constant({1})}});
    emit({.what = action::jump, .operands = {condition}, .immediate = static_cast<std::int64_t>(jumps_.size())});
    jumps_.push_back({current_->getParent(), target, count});
  }

  edge edge_of(const pending_jump &pending) {
    const llvm::BasicBlock &to = *pending.to;
    edge made{.target = starts_[&to]};
    for (const llvm::PHINode &phi : to.phis()) {
      const slots incoming = slots_of(phi.getIncomingValueForBlock(pending.from));
      for (const auto [target, source] : llvm::zip_equal(known_[&phi], incoming))
        made.moves.emplace_back(target, source);
    }
    if (loops_.isLoopHeader(&to))
      made.moves.emplace_back(counter_of(loops_.getLoopFor(&to)), pending.count);
    return made;
  }

  slots branch() {
    if (const auto *choice = llvm::dyn_cast<llvm::SwitchInst>(current_)) {
      for (const auto &each : choice->cases())
        jump(each.getCaseSuccessor(), equals(operand(0), slots_of(each.getCaseValue()).front()));
      jump(choice->getDefaultDest(), constant({1}));
      return {};
    }
    if (current_->getNumSuccessors() == 2)
      jump(current_->getSuccessor(0), operand(0));
    jump(current_->getSuccessor(current_->getNumSuccessors() - 1), constant({1}));
    return {};
  }

  slots decode(const Instruction &instruction) {
    switch (instruction.getOpcode()) {
    case Instruction::PHI:
      return fresh(instruction.getType());
    case Instruction::Freeze:
    case Instruction::AddrSpaceCast:
      return slots_of(instruction.getOperand(0));
    case Instruction::BitCast:
      return reinterpret();
    case Instruction::ICmp:
    case Instruction::FCmp:
      return by_lane(action::compare, llvm::cast<llvm::CmpInst>(instruction).getPredicate(), 2);
    case Instruction::Select:
      return by_lane(action::select, 0, 3);
    case Instruction::GetElementPtr:
      return address(llvm::cast<llvm::GetElementPtrInst>(instruction));
    case Instruction::Alloca:
      if (!llvm::isa<llvm::ConstantInt>(instruction.getOperand(0)))
        effect({.what = action::stop});
      return {constant(pointer_to(object_of_(instruction)))};
    case Instruction::Load:
      return transfer(action::load, instruction, operand(0));
    case Instruction::Store:
      return transfer(action::store, *instruction.getOperand(0), operand(1));
    case Instruction::AtomicRMW:
      return effect({.what = instruction.getType()->isVectorTy() || type_of(&instruction).bits == 0 ? action::stop
                                                                                                    : action::change,
                     .type = type_of(&instruction),
                     .detail = llvm::cast<llvm::AtomicRMWInst>(instruction).getOperation(),
                     .operands = {operand(0), operand(1)}});
    case Instruction::AtomicCmpXchg: {
      const slot old = emit({.what = type_of(&instruction).bits == 0 ? action::stop : action::exchange,
                             .type = type_of(&instruction),
                             .operands = {operand(0), operand(1), operand(2)}});
      return {old, equals(old, operand(1))};
    }
    case Instruction::Fence:
      return effect({.what = action::fence});
    case Instruction::ExtractValue:
    case Instruction::InsertValue:
    case Instruction::ShuffleVector:
      return move_lanes();
    case Instruction::ExtractElement:
      return vector_element(false);
    case Instruction::InsertElement:
      return vector_element(true);
    case Instruction::Call:
      return call(llvm::cast<llvm::CallBase>(instruction));
    case Instruction::Br:
    case Instruction::Switch:
      return branch();
    case Instruction::Ret:
      return effect({.what = action::finish});
    default:
      break;
    }
    if (instruction.isCast())
      return by_lane(action::cast, instruction.getOpcode(), 1);
    if (instruction.isBinaryOp() || instruction.isUnaryOp())
      return by_lane(action::binary, instruction.getOpcode(), instruction.getNumOperands());
    return effect({});
  }

  const llvm::DataLayout &layout_;
  object_finder object_of_;
  llvm::LoopInfo loops_;
  const Instruction *current_ = nullptr;
  llvm::DenseMap<const llvm::Value *, slots> known_;
  llvm::DenseMap<const llvm::BasicBlock *, std::uint32_t> starts_;
  llvm::DenseMap<const llvm::Loop *, slot> counters_;
  std::vector<pending_jump> jumps_;
};

} // namespace

code decode(const llvm::Function &function, const llvm::DataLayout &layout, object_finder object_of) {
  return std::move(decoder(function, layout, object_of).result);
}

} // namespace sheath::verify::run
