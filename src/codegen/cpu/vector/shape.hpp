// How a value varies from lane to lane of a gang.
#pragma once

#include "codegen/cpu/entry.hpp"
#include "codegen/cpu/vector/schedule.hpp"

namespace sheath::codegen::cpu {

/// A strided value is `base + stride * lane` in each active lane, wrapping round as its type does. The base is one
/// scalar, and means nothing by itself when lane 0 is not active.
struct shape {
  enum class certainty {
    exact,   ///< always strided
    guarded, ///< strided when a scalar condition holds, its guard
    varying,
  };
  certainty kind = certainty::varying;
  std::int64_t stride = 0;
  unsigned zeros = 0; ///< how many of the base's lowest bits are known to be zero

  bool is_exact() const { return kind == certainty::exact; }
  bool is_varying() const { return kind == certainty::varying; }
  bool is_uniform() const { return is_exact() && stride == 0; }
  bool operator==(const shape &) const = default;
};

/// Why an instruction has its shape. Unless this says otherwise, its base is the instruction applied to the operands'
/// bases, and its guard is theirs and the condition here.
struct derivation {
  enum class reason {
    operands,
    no_signed_wrap,   ///< between the first operand's base and its last lane
    no_unsigned_wrap, ///< likewise
    one_block,        ///< all lanes of the first operand lie in one aligned block of 2^`block_bits`
    one_quotient,     ///< no lane of the dividend is negative, and all have one quotient
    wide_operands,    ///< an extension of arithmetic that cannot wrap, whose base is that arithmetic in the wide type
    observed,         ///< base and guard come from looking at the vector
  };
  shape result{};
  reason why = reason::operands;
  unsigned block_bits = 0;
};

/// Whether a `sext` or `zext` can be taken as a `sext`.
bool extends_sign(const llvm::Instruction &extension);

/// Whether a load or a store can be part of a vector's.
bool is_plain(const llvm::Instruction &access);

/// The farthest apart, in elements, that lanes may be for whole vectors to be moved and shuffled.
inline constexpr std::int64_t widest_interleaving = 4;

/// The shapes of a work-item function's values, and the schedule that follows from its divergent branches.
class shapes {
public:
  shapes(llvm::Function &item, const variant &how, schedule &order);

  shape of(const llvm::Value *value) const;
  bool diverges(const llvm::BasicBlock &block) const;
  derivation derive(const llvm::Instruction &instruction) const;

  /// From lane to lane of a plain load or store, in elements.
  std::optional<std::int64_t> step_of(const llvm::Instruction &access) const;
  bool is_scattered(const llvm::Instruction &access) const {
    return std::abs(step_of(access).value_or(INT64_MAX)) > widest_interleaving;
  }

  /// The distance from the base to the last lane.
  std::int64_t span(const shape &value) const { return value.stride * (width_ - 1); }

  /// If all lanes lie in one aligned block because the base does, the number of low bits in which they can differ.
  std::optional<unsigned> aligned_bits(const shape &value) const;

private:
  bool refine(const llvm::Instruction &instruction);

  const schedule &order_;
  std::int64_t width_;
  llvm::DenseMap<const llvm::Value *, shape> known_;

  friend class shape_rules;
};

} // namespace sheath::codegen::cpu
