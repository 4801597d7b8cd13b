// Whether something holds in every active lane. Of a strided value, that is a scalar question about its two ends.
#include "codegen/cpu/traps.hpp"
#include "codegen/cpu/vector/gang.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>

namespace sheath::codegen::cpu {
namespace {

using namespace llvm::PatternMatch;

/// The active lanes in which `condition` is `outcome`, as bits.
llvm::Value *lanes_where(gang &lanes, llvm::Value *condition, bool outcome) {
  llvm::Value *values = lanes.CreateFreeze(lanes.vector(condition));
  return lanes.bits(lanes.CreateAnd(lanes.mask, outcome ? values : lanes.CreateNot(values)));
}

/// A scalar condition under which `condition` is `outcome` in every lane, active or not. Null if there is none.
llvm::Value *test_ends(gang &lanes, llvm::Value *condition, bool outcome) {
  if (lanes.is_uniform(condition))
    return outcome ? lanes.base(condition) : lanes.CreateNot(lanes.base(condition));
  if (llvm::Value *inverse = nullptr; match(condition, m_Not(m_Value(inverse))))
    return test_ends(lanes, inverse, !outcome);
  const auto *comparison = llvm::dyn_cast<llvm::ICmpInst>(condition);
  if (comparison == nullptr || !comparison->isUnsigned() || !comparison->getOperand(0)->getType()->isIntegerTy())
    return nullptr;
  const llvm::CmpInst::Predicate relation = outcome ? comparison->getPredicate() : comparison->getInversePredicate();
  const unsigned lower = llvm::ICmpInst::isLT(relation) || llvm::ICmpInst::isLE(relation) ? 0 : 1;
  llvm::Value *value = comparison->getOperand(lower);
  llvm::Value *limit = comparison->getOperand(1 - lower);
  const shape known = lanes.shapes_of.of(value);
  if (known.is_varying() || !lanes.is_uniform(limit))
    return nullptr;

  const std::int64_t span = lanes.shapes_of.span(known);
  const auto number = [&](std::int64_t each) { return llvm::ConstantInt::getSigned(value->getType(), each); };
  const std::int64_t margin = std::abs(span) - (span != 0 && !llvm::CmpInst::isStrictPredicate(relation) ? 1 : 0);
  llvm::Value *lowest = lanes.CreateAdd(lanes.base(value), number(std::min<std::int64_t>(span, 0)));
  llvm::Value *room = lanes.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, lanes.base(limit), number(margin));
  return lanes.CreateLogicalAnd(lanes.guard(value), lanes.CreateICmpULT(lowest, room));
}

/// What one lane has for `value`. Working it out again keeps its vector out of the usual path.
llvm::Value *in_lane(gang &lanes, llvm::Value *value, llvm::Value *lane, unsigned depth = 4) {
  const shape known = lanes.shapes_of.of(value);
  if (known.is_uniform())
    return lanes.base(value);
  if (known.is_exact() && value->getType()->isIntegerTy())
    return lanes.CreateAdd(lanes.base(value),
                           lanes.CreateMul(lanes.CreateZExtOrTrunc(lane, value->getType()),
                                           llvm::ConstantInt::getSigned(value->getType(), known.stride)));
  if (depth == 0 || !is_cheap(*value) || (known.is_varying() && !value->hasOneUse()))
    return lanes.CreateExtractElement(lanes.vector(value), lane);
  llvm::Instruction *copy = llvm::cast<llvm::Instruction>(value)->clone();
  for (llvm::Use &operand : copy->operands())
    operand = in_lane(lanes, operand, lane, depth - 1);
  return lanes.Insert(copy);
}

} // namespace

llvm::Value *widen_vote(gang &lanes, llvm::Value *condition) {
  llvm::Value *left = nullptr;
  llvm::Value *right = nullptr;
  if (match(condition, m_And(m_Value(left), m_Value(right)))) {
    llvm::Value *first = widen_vote(lanes, left);
    return lanes.CreateAnd(first, widen_vote(lanes, right));
  }
  llvm::Value *sure = test_ends(lanes, condition, true);
  return sure != nullptr ? lanes.CreateFreeze(sure) : lanes.CreateIsNull(lanes_where(lanes, condition, false));
}

void widen_trap(gang &lanes, llvm::CallInst &trap) {
  llvm::Value *fails = trap_condition(trap);
  llvm::BasicBlock *passed = lanes.new_block("passed");
  const auto go_on_unless = [&](llvm::Value *passes, const llvm::Twine &name) {
    llvm::BasicBlock *otherwise = lanes.new_block(name);
    lanes.CreateCondBr(passes, passed, otherwise, llvm::MDBuilder(lanes.getContext()).createLikelyBranchWeights());
    lanes.SetInsertPoint(otherwise);
  };
  if (llvm::Value *sure = test_ends(lanes, fails, false))
    go_on_unless(sure, "unsure");
  llvm::Value *failing = lanes.is_uniform(fails) ? lanes.bits(lanes.mask) : lanes_where(lanes, fails, true);
  if (!lanes.is_uniform(fails))
    go_on_unless(lanes.CreateIsNull(failing), "failed");
  llvm::Value *lane = lanes.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, failing, lanes.getTrue());
  build_failure(lanes, trap, [&](llvm::Value *argument) { return in_lane(lanes, argument, lane); });
  lanes.SetInsertPoint(passed);
}

} // namespace sheath::codegen::cpu
