// Floating-point numbers, as far as indices need them.
#pragma once

#include "verify/trace/path.hpp"

#include <llvm/IR/InstrTypes.h>

namespace sheath::verify {

/// The term for a floating-point number is its bits, and arithmetic on it is uninterpreted. But each number that is
/// not a NaN has a level: twice its floor, plus 1 if it has a fraction. Levels order numbers exactly against integers,
/// and rounding, `min`, `max` and conversions are linear in them. An infinity has some enormous level.
class floats {
public:
  explicit floats(path &at) : at_(at) {}

  /// The result of an instruction or a call, given its operands' terms. Null if nothing is known of the operation.
  term apply(const llvm::Instruction &operation, llvm::ArrayRef<term> operands);

private:
  enum class kind {
    other,
    add,
    subtract,
    multiply,
    divide,
    fused,
    negate,
    absolute,
    floor,
    ceiling,
    truncate,
    nearest,
    least,
    greatest,
    widen,
    narrow,
    from_integer,
  };

  struct origin {
    kind what = kind::other;
    const llvm::Type *operand_type = nullptr, *result_type = nullptr;
  };

  /// The values that a number may have if it is not a NaN.
  struct span {
    double low, high;
    bool may_be_nan;
  };

  static kind kind_of(const llvm::Instruction &operation);
  origin origin_of(term bits, const llvm::Type *type) const;
  term level(term bits, const llvm::Type *type);
  term derived_level(term bits, const llvm::Type *type);
  term is_nan(term bits, const llvm::Type *type);
  span span_of(term bits, const llvm::Type *type, unsigned depth);
  span derived_span(term bits, const llvm::Type *type, unsigned depth);
  term compare(llvm::CmpInst::Predicate relation, term a, term b, const llvm::Type *type);
  term to_integer(term bits, const llvm::Type *type, interval range, bool saturates);

  path &at_;
  llvm::DenseMap<unsigned, origin> origins_; ///< by function
  llvm::DenseMap<std::pair<term, const llvm::Type *>, term> levels_, nans_;
};

} // namespace sheath::verify
