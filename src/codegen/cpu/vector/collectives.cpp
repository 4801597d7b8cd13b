// What lanes do together: shuffles, ballots, and atomic updates of one address.
#include "codegen/cpu/target.hpp"
#include "codegen/cpu/vector/gang.hpp"
#include "codegen/cpu/waits.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsAArch64.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace sheath::codegen::cpu {
namespace {

using llvm::AtomicRMWInst;
using namespace llvm::PatternMatch;

/// The words that one instruction of NEON can pick from. For x86, a table is one register.
constexpr unsigned neon_table = 16;

/// A register of words from `table`, by the low bits of `sources`.
llvm::Value *look_up(gang &lanes, llvm::Value *table, llvm::Value *sources) {
  if (lanes.how.level != abi::cpu_level::baseline)
    return lanes.CreateIntrinsic(lanes.how.level == abi::cpu_level::avx512 ? llvm::Intrinsic::x86_avx512_permvar_si_512
                                                                           : llvm::Intrinsic::x86_avx2_permd,
                                 {table, sources});
  llvm::Type *words = sources->getType();
  llvm::Type *bytes = llvm::FixedVectorType::get(lanes.getInt8Ty(), 16);
  llvm::SmallVector<llvm::Value *> operands;
  for (unsigned first = 0; first < neon_table; first += 4)
    operands.push_back(
        lanes.CreateBitCast(lanes.CreateShuffleVector(table, llvm::createSequentialMask(first, 4, 0)), bytes));
  llvm::Value *starts =
      lanes.CreateMul(lanes.CreateAnd(sources, neon_table - 1), llvm::ConstantInt::get(words, 0x04040404));
  operands.push_back(lanes.CreateBitCast(lanes.CreateOr(starts, 0x03020100), bytes));
  return lanes.CreateBitCast(lanes.CreateIntrinsic(bytes, llvm::Intrinsic::aarch64_neon_tbl4, operands), words);
}

/// Picks within each table of `values`, then between the tables.
llvm::Value *permute(gang &lanes, llvm::Value *values, llvm::Value *sources) {
  const unsigned register_lanes = register_bits(lanes.how.level) / 32;
  const unsigned table_lanes = lanes.how.level == abi::cpu_level::baseline ? neon_table : register_lanes;
  const llvm::SmallVector<llvm::Value *> tables = lanes.split(values, table_lanes);
  llvm::SmallVector<llvm::Value *> parts = lanes.split(lanes.CreateFreeze(sources), register_lanes);
  for (llvm::Value *&part : parts) {
    llvm::SmallVector<llvm::Value *> picked;
    for (llvm::Value *table : tables)
      picked.push_back(look_up(lanes, table, part));
    for (unsigned bit = table_lanes; picked.size() > 1; bit *= 2) {
      llvm::Value *is_upper = lanes.CreateIsNotNull(lanes.CreateAnd(part, bit));
      for (std::size_t pair = 0; pair < picked.size() / 2; ++pair)
        picked[pair] = lanes.CreateSelect(is_upper, picked[2 * pair + 1], picked[2 * pair]);
      picked.truncate(picked.size() / 2);
    }
    part = picked.front();
  }
  return llvm::concatenateVectors(lanes, parts);
}

/// What `value` is in one lane, if its low five bits follow from the lane's number alone.
std::optional<unsigned> lane_named(const llvm::Value *value, unsigned lane) {
  if (const auto *number = llvm::dyn_cast<llvm::ConstantInt>(value))
    return number->getZExtValue() % abi::sub_group_size;
  if (const auto *id = llvm::dyn_cast<llvm::Argument>(value);
      id != nullptr && id->getArgNo() == item_parameter::local_number)
    return lane;
  const auto *step = llvm::dyn_cast<llvm::BinaryOperator>(value);
  const auto *operand = step != nullptr ? llvm::dyn_cast<llvm::ConstantInt>(step->getOperand(1)) : nullptr;
  if (operand == nullptr || !(step->isBitwiseLogicOp() || step->getOpcode() == llvm::Instruction::Add))
    return std::nullopt;
  const std::optional<unsigned> before = lane_named(step->getOperand(0), lane);
  if (!before)
    return std::nullopt;
  return lane_named(llvm::ConstantFoldBinaryOpOperands(step->getOpcode(),
                                                       llvm::ConstantInt::get(operand->getType(), *before),
                                                       const_cast<llvm::ConstantInt *>(operand), step->getDataLayout()),
                    lane);
}

/// Empty unless each lane's source is known now.
llvm::SmallVector<int> fixed_sources(const llvm::Value *source) {
  if (!lane_named(source, 0))
    return {};
  return llvm::map_to_vector(llvm::seq(abi::sub_group_size),
                             [&](unsigned lane) { return static_cast<int>(*lane_named(source, lane)); });
}

llvm::Value *shuffle(gang &lanes, llvm::Value *value, llvm::Value *source) {
  if (lanes.is_uniform(value))
    return lanes.base(value);
  llvm::Value *values = lanes.CreateFreeze(lanes.vector(value));
  const llvm::SmallVector<int> picks = fixed_sources(source);
  // Not `extractelement` with a variable: x86 reads that from the stack, out of bounds if it is hoisted with a poison index.
  llvm::Value *moved =
      picks.empty() ? permute(lanes, values, lanes.vector(source)) : lanes.CreateShuffleVector(values, picks);
  return lanes.is_uniform(source) ? lanes.CreateExtractElement(moved, std::uint64_t{0}) : moved;
}

llvm::Value *ballot(gang &lanes, llvm::Value *named, llvm::Value *predicate) {
  llvm::Value *votes = lanes.bits(lanes.CreateLogicalAnd(lanes.mask, lanes.CreateIsNotNull(lanes.vector(predicate))));
  return lanes.CreateAnd(lanes.is_uniform(named) ? votes : lanes.splat(votes), lanes.base_or_vector(named));
}

/// The reduction that turns the lanes' operands into one with the same effect.
llvm::RecurKind reduction_for(AtomicRMWInst::BinOp operation) {
  using enum llvm::RecurKind;
  constexpr std::pair<AtomicRMWInst::BinOp, llvm::RecurKind> reductions[] = {
      {AtomicRMWInst::Add, Add},   {AtomicRMWInst::Sub, Add},  {AtomicRMWInst::And, And},  {AtomicRMWInst::Or, Or},
      {AtomicRMWInst::Xor, Xor},   {AtomicRMWInst::Min, SMin}, {AtomicRMWInst::Max, SMax}, {AtomicRMWInst::UMin, UMin},
      {AtomicRMWInst::UMax, UMax}, {AtomicRMWInst::FAdd, FAdd}};
  const auto *found = llvm::find_if(reductions, [&](const auto &row) { return row.first == operation; });
  return found != std::end(reductions) ? found->second : None;
}

/// Adds the lanes to the old value one after another, so that it rounds as separate updates would.
llvm::Value *add_in_order(gang &lanes, AtomicRMWInst &update, llvm::Value *terms) {
  llvm::Value *address = lanes.base(update.getPointerOperand());
  llvm::Type *bits = lanes.getIntNTy(update.getType()->getScalarSizeInBits());
  llvm::BasicBlock *attempt = lanes.new_block("attempt");
  llvm::BasicBlock *added = lanes.new_block("added");
  lanes.CreateBr(attempt);
  lanes.SetInsertPoint(attempt);
  llvm::LoadInst *old = lanes.CreateAlignedLoad(bits, address, update.getAlign());
  old->setAtomic(llvm::AtomicOrdering::Monotonic, update.getSyncScopeID());
  llvm::Value *sum = lanes.CreateFAddReduce(lanes.CreateBitCast(old, update.getType()), terms);
  llvm::Value *exchange =
      lanes.CreateAtomicCmpXchg(address, old, lanes.CreateBitCast(sum, bits), update.getAlign(), update.getOrdering(),
                                llvm::AtomicOrdering::Monotonic, update.getSyncScopeID());
  lanes.CreateCondBr(lanes.CreateExtractValue(exchange, 1), added, attempt);
  lanes.SetInsertPoint(added);
  return llvm::PoisonValue::get(terms->getType()); // nothing uses the result
}

} // namespace

llvm::Value *widen_collective(gang &lanes, llvm::CallInst &call) {
  return wait_of(call) == abi::wait_kind::shuffle ? shuffle(lanes, call.getArgOperand(1), call.getArgOperand(2))
                                                  : ballot(lanes, call.getArgOperand(0), call.getArgOperand(1));
}

llvm::Value *widen_long_shuffle(gang &lanes, llvm::Instruction &joining) {
  llvm::Instruction *low = nullptr;
  llvm::Instruction *high = nullptr;
  const auto is_shuffle = [&](const llvm::Instruction *half) {
    return wait_of(*half) == abi::wait_kind::shuffle && half->getParent() == joining.getParent();
  };
  if (!joining.getType()->isIntegerTy(64) ||
      !match(&joining, m_c_Or(m_ZExt(m_Instruction(low)), m_Shl(m_ZExt(m_Instruction(high)), m_SpecificInt(32)))) ||
      !is_shuffle(low) || !is_shuffle(high) || low->getOperand(2) != high->getOperand(2))
    return nullptr;
  const llvm::SmallVector<int> picks = fixed_sources(low->getOperand(2));
  if (picks.empty())
    return nullptr;
  const auto offered = [&](llvm::Instruction *half) {
    return lanes.CreateZExt(lanes.vector(half->getOperand(1)), lanes.widen(joining.getType()));
  };
  llvm::Value *upper = lanes.CreateShl(offered(high), 32);
  return lanes.CreateShuffleVector(lanes.CreateFreeze(lanes.CreateOr(offered(low), upper)), picks);
}

llvm::Value *widen_update(gang &lanes, AtomicRMWInst &update) {
  const llvm::RecurKind reduction = reduction_for(update.getOperation());
  if (reduction == llvm::RecurKind::None || !update.use_empty() || !lanes.is_uniform(update.getPointerOperand()))
    return for_each_lane(lanes, update);
  llvm::Value *neutral = lanes.splat(llvm::getRecurrenceIdentity(reduction, update.getType(), {}));
  llvm::Value *terms = lanes.CreateSelect(lanes.mask, lanes.vector(update.getValOperand()), neutral);
  if (reduction == llvm::RecurKind::FAdd) {
    // A leader alone would wait for the additions of all the idle lanes.
    llvm::Value *active = lanes.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, lanes.bits(lanes.mask));
    return lanes.either(
        lanes.CreateICmpUGT(active, lanes.getIntN(lanes.how.width, 1)),
        [&] { return add_in_order(lanes, update, terms); }, [&] { return for_each_lane(lanes, update); });
  }
  return lanes.CreateAtomicRMW(update.getOperation(), lanes.base(update.getPointerOperand()),
                               llvm::createSimpleReduction(lanes, terms, reduction), update.getAlign(),
                               update.getOrdering(), update.getSyncScopeID());
}

} // namespace sheath::codegen::cpu
