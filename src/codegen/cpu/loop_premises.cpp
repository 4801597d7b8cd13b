// Steps and counts of rounds are required to be below 2^31, so a line moves by less than 2^62 and cannot wrap unseen.
#include "codegen/cpu/loop_premises.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/PatternMatch.h>

namespace sheath::codegen::cpu {
namespace {

using llvm::SCEV;

constexpr std::uint64_t int_range = std::uint64_t{1} << 31;
constexpr std::uint64_t farthest = std::uint64_t{1} << 62;

std::int64_t size_of(const llvm::Instruction &access) {
  return access.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access)).getFixedValue();
}

} // namespace

/// Does a narrow index's arithmetic in 64 bits, and requires that the index does not wrap.
class loop_premises::extension_remover : public llvm::SCEVRewriteVisitor<extension_remover> {
public:
  explicit extension_remover(loop_premises &premises) : SCEVRewriteVisitor(premises.evolution_), premises_(premises) {}

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): that is how LLVM's visitors are extended
  const SCEV *visitZeroExtendExpr(const llvm::SCEVZeroExtendExpr *extension) { return widen(extension, false); }
  const SCEV *visitSignExtendExpr(const llvm::SCEVSignExtendExpr *extension) { return widen(extension, true); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

private:
  const SCEV *widen(const llvm::SCEVCastExpr *extension, bool is_signed) {
    llvm::Type *type = extension->getType();
    const unsigned bits = SE.getTypeSizeInBits(extension->getOperand()->getType());
    if (!type->isIntegerTy(64) || bits > 32 || SE.isLoopInvariant(extension, &premises_.loop_))
      return extension;
    const std::optional<line> narrow = premises_.line_of(extension->getOperand());
    if (!narrow)
      return extension;
    const SCEV *first =
        is_signed ? SE.getSignExtendExpr(narrow->first, type) : SE.getZeroExtendExpr(narrow->first, type);
    const SCEV *step = SE.getSignExtendExpr(narrow->step, type);
    const std::uint64_t values = std::uint64_t{1} << bits;
    premises_.require_below({SE.getAddExpr(first, SE.getConstant(type, is_signed ? values / 2 : 0)), step},
                            premises_.builder_.getInt64(values));
    return SE.getAddRecExpr(first, step, &premises_.loop_, SCEV::FlagAnyWrap);
  }

  loop_premises &premises_;
};

loop_premises::loop_premises(llvm::Loop &loop, llvm::ScalarEvolution &evolution)
    : loop_(loop), evolution_(evolution), expander_(evolution, "premise"),
      builder_(loop.getLoopPreheader()->getTerminator()), repeats_(evolution.getSymbolicMaxBackedgeTakenCount(&loop)) {
  if (llvm::isa<llvm::SCEVCouldNotCompute>(repeats_) || evolution.getTypeSizeInBits(repeats_->getType()) > 64)
    repeats_ = count_up_to_last();
  if (repeats_ != nullptr && !expander_.isSafeToExpandAt(repeats_, &*builder_.GetInsertPoint()))
    repeats_ = nullptr;
}

/// LLVM does not count `for (; i <= last; ++i)` if it has a trap, since `last` may be the largest number.
const SCEV *loop_premises::count_up_to_last() {
  const auto *branch = llvm::dyn_cast<llvm::BranchInst>(loop_.getLoopLatch()->getTerminator());
  const llvm::ICmpInst *test = loop_.getLatchCmpInst();
  if (test == nullptr || !test->getOperand(0)->getType()->isIntegerTy() ||
      test->getOperand(0)->getType()->getIntegerBitWidth() > 64)
    return nullptr;
  const auto goes_on =
      branch->getSuccessor(0) == loop_.getHeader() ? test->getPredicate() : test->getInversePredicate();
  const auto *counter = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution_.getSCEV(test->getOperand(0)));
  llvm::Value *last = test->getOperand(1);
  if (goes_on != llvm::CmpInst::ICMP_ULE || !loop_.isLoopInvariant(last) || counter == nullptr ||
      counter->getLoop() != &loop_ || !counter->getStepRecurrence(evolution_)->isOne())
    return nullptr;
  require(builder_.CreateICmpNE(last, llvm::Constant::getAllOnesValue(last->getType())));
  const SCEV *end = evolution_.getAddExpr(evolution_.getSCEV(last), evolution_.getOne(last->getType()));
  return evolution_.getMinusSCEV(evolution_.getUMaxExpr(end, counter->getStart()), counter->getStart());
}

llvm::Value *loop_premises::expand(const SCEV *value) {
  return expander_.expandCodeFor(value, value->getType(), builder_.GetInsertPoint());
}

void loop_premises::require(llvm::Value *part) {
  if (part != builder_.getTrue())
    condition_ = condition_ != nullptr ? builder_.CreateAnd(condition_, part) : part;
}

std::optional<loop_premises::line> loop_premises::line_of(const SCEV *value) {
  if (llvm::isa<llvm::SCEVCouldNotCompute>(value))
    return std::nullopt;
  value = extension_remover(*this).visit(value);
  line found{value, evolution_.getZero(evolution_.getEffectiveSCEVType(value->getType()))};
  if (const auto *moving = llvm::dyn_cast<llvm::SCEVAddRecExpr>(value);
      moving != nullptr && moving->getLoop() == &loop_)
    found = {moving->getStart(), moving->getStepRecurrence(evolution_)};
  const auto is_known_before = [&](const SCEV *part) {
    return evolution_.isLoopInvariant(part, &loop_) && expander_.isSafeToExpandAt(part, &*builder_.GetInsertPoint());
  };
  return is_known_before(found.first) && is_known_before(found.step) ? std::optional(found) : std::nullopt;
}

std::array<llvm::Value *, 2> loop_premises::ends_of(const line &value) {
  llvm::Value *first = expand(value.first);
  if (value.step->isZero())
    return {first, first};
  llvm::Value *step = expand(value.step);
  llvm::Value *repeats = builder_.CreateZExt(expand(repeats_), builder_.getInt64Ty());
  require(builder_.CreateICmpULT(repeats, builder_.getInt64(int_range)));
  require(
      builder_.CreateICmpULT(builder_.CreateAdd(step, builder_.getInt64(int_range)), builder_.getInt64(2 * int_range)));
  return {first, builder_.CreateAdd(first, builder_.CreateMul(step, repeats))};
}

void loop_premises::require_below(const line &value, llvm::Value *limit) {
  for (llvm::Value *end : ends_of(value))
    require(builder_.CreateICmpULT(end, limit));
}

bool loop_premises::require_never(llvm::Value *fails) {
  using namespace llvm::PatternMatch;
  llvm::Value *inverse = nullptr;
  const bool is_inverted = match(fails, m_Not(m_Value(inverse)));
  const auto *comparison = llvm::dyn_cast<llvm::ICmpInst>(is_inverted ? inverse : fails);
  if (loop_.isLoopInvariant(fails)) {
    require(builder_.CreateNot(fails));
    return true;
  }
  if (comparison == nullptr || !comparison->isUnsigned())
    return false;
  const llvm::CmpInst::Predicate passes = is_inverted ? comparison->getPredicate() : comparison->getInversePredicate();
  const unsigned lower = llvm::ICmpInst::isLT(passes) || llvm::ICmpInst::isLE(passes) ? 0 : 1;
  llvm::Value *limit = comparison->getOperand(1 - lower);
  llvm::Type *wide = builder_.getInt64Ty();
  if (!loop_.isLoopInvariant(limit) || !limit->getType()->isIntegerTy() || limit->getType()->getIntegerBitWidth() > 64)
    return false;
  const std::optional<line> position =
      line_of(evolution_.getNoopOrZeroExtend(evolution_.getSCEV(comparison->getOperand(lower)), wide));
  if (!position)
    return false;
  limit = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, builder_.CreateZExt(limit, wide),
                                         builder_.getInt64(farthest));
  require_below(*position,
                builder_.CreateAdd(limit, builder_.getInt64(llvm::CmpInst::isStrictPredicate(passes) ? 0 : 1)));
  return true;
}

bool loop_premises::require_apart(llvm::Instruction &fixed, llvm::Instruction &other) {
  const std::optional<line> moving = line_of(evolution_.getSCEV(llvm::getLoadStorePointerOperand(&other)));
  if (!moving)
    return false;
  llvm::Type *wide = builder_.getInt64Ty();
  llvm::Value *start = builder_.CreateSub(builder_.CreatePtrToInt(expand(moving->first), wide),
                                          builder_.CreatePtrToInt(llvm::getLoadStorePointerOperand(&fixed), wide));
  const auto [first, last] = ends_of({evolution_.getUnknown(start), moving->step});
  llvm::Value *lowest = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smin, first, last);
  llvm::Value *highest = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, first, last);
  require(builder_.CreateOr(builder_.CreateICmpSGE(lowest, builder_.getInt64(size_of(fixed))),
                            builder_.CreateICmpSLE(highest, builder_.getInt64(-size_of(other)))));
  return true;
}

llvm::Value *loop_premises::require_consecutive(llvm::LoadInst &load) {
  const std::optional<line> address = line_of(evolution_.getSCEV(load.getPointerOperand()));
  const bool is_consecutive = address && address->step == evolution_.getConstant(builder_.getInt64(size_of(load)));
  return is_consecutive ? expand(address->first) : nullptr;
}

} // namespace sheath::codegen::cpu
