#include "spaces/infer/offsets.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>

#include <numeric>

namespace sheath::spaces {
namespace {

constexpr std::int64_t far = offsets::far;

std::int64_t remainder(std::int64_t value, std::int64_t stride) { return (value % stride + stride) % stride; }

/// Equal sets get equal forms, and no number grows large enough to overflow.
offsets canonical(offsets at) {
  if (std::abs(at.phase) >= far || at.stride >= far)
    return offsets::any();
  if (!at.is_exact())
    at.phase = remainder(at.phase, at.stride);
  if (at.begin <= -far || at.end >= far)
    return {at.phase, at.stride};
  return at;
}

/// The first byte that an access may touch, and the one after the last.
std::pair<std::int64_t, std::int64_t> reach_of(const extent &access) {
  const offsets &at = access.at;
  if (at.is_exact())
    return {at.phase, at.phase + access.bytes};
  const std::int64_t last = at.end - 1 - remainder(at.end - 1 - at.phase, at.stride);
  return {at.begin, std::max(at.end, last + access.bytes)};
}

} // namespace

offsets operator+(const offsets &start, const offsets &step) {
  offsets sum{start.phase + step.phase, std::gcd(start.stride, step.stride), start.begin, start.end};
  if (start.is_exact() && step.end < far) {
    sum.begin = start.phase + step.begin;
    sum.end = start.phase + step.end;
  }
  return canonical(sum);
}

offsets join(const offsets &a, const offsets &b) {
  if (a == b)
    return a;
  offsets both{a.phase, std::gcd(std::gcd(a.stride, b.stride), a.phase - b.phase)};
  if (a.begin == b.begin && a.end == b.end) {
    both.begin = a.begin;
    both.end = a.end;
  }
  return canonical(both);
}

offsets offsets_of(const llvm::GEPOperator &step, const llvm::DataLayout &layout) {
  offsets total;
  const llvm::Type *outer = nullptr;
  for (auto index = llvm::gep_type_begin(step); index != llvm::gep_type_end(step); ++index) {
    const auto *fixed = llvm::dyn_cast<llvm::ConstantInt>(index.getOperand());
    offsets part;
    if (llvm::StructType *record = index.getStructTypeOrNull()) {
      part.phase = layout.getStructLayout(record)->getElementOffset(fixed->getZExtValue());
    } else if (const std::int64_t size = index.getSequentialElementStride(layout); fixed != nullptr) {
      if (fixed->getBitWidth() > 64 || llvm::MulOverflow(fixed->getSExtValue(), size, part.phase) ||
          part.phase <= -far || part.phase >= far)
        return offsets::any();
    } else if (size != 0) {
      part.stride = size;
      if (outer != nullptr && outer->isArrayTy() && outer->getArrayNumElements() > 1) { // or it may be open-ended
        part.begin = 0;
        part.end = size * static_cast<std::int64_t>(outer->getArrayNumElements());
      }
    }
    total = total + canonical(part);
    outer = index.getIndexedType();
  }
  return total;
}

bool may_overlap(const extent &a, const extent &b) {
  const auto [a_begin, a_end] = reach_of(a);
  const auto [b_begin, b_end] = reach_of(b);
  if (a_end <= b_begin || b_end <= a_begin)
    return false;
  const std::int64_t stride = std::gcd(a.at.stride, b.at.stride);
  if (stride == 0)
    return true;
  const std::int64_t distance = remainder(b.at.phase - a.at.phase, stride);
  return distance < a.bytes || stride - distance < b.bytes;
}

bool are_aligned_words(const extent &a, const extent &b) {
  return a.bytes == word && b.bytes == word &&
         std::gcd(std::gcd(a.at.stride, b.at.stride), a.at.phase - b.at.phase) % word == 0;
}

} // namespace sheath::spaces
