// What integer operations need of their operands in order to be defined.
#include "verify/trace/explorer.hpp"
#include "verify/trace/layout.hpp"
#include "verify/trace/words.hpp"

namespace sheath::verify {
namespace {

using llvm::Instruction;

/// A width in which no sum or product that is modelled wraps.
constexpr unsigned ample_bits = 110;

/// Multiplying sums out loses the range that their factors give, so that is kept as a fact. A product of values from
/// memory that then no longer seems to fit its word is known only by that range.
term product_in_range(path &at, term left, term right, interval word) {
  const term exact = binary_operation(at, Instruction::Mul, left, right, ample_bits);
  if (left->is_constant() || right->is_constant())
    return exact;
  const interval range = at.known().range(left) * at.known().range(right);
  if (range.is_empty() || !word.contains(range) || range.contains(exact->range))
    return exact;
  if (left->is_opaque && right->is_opaque && !word.contains(exact->range))
    return at.pure("mul", {left, right}, range);
  at.establish(within(exact, range));
  return exact;
}

} // namespace

void explorer::oblige(const Instruction &operation, hazard kind, term value, interval allowed) {
  const obligation made{now(operation), kind, value, allowed};
  if (probes_ == 0 && !made.condition()->is_true())
    result_.obligations.push_back(made);
}

bool explorer::record_obligations(const Instruction &operation) {
  const unsigned bits = bits_of(operation.getType()), opcode = operation.getOpcode();
  if (bits > 64) {
    if (!operation.isShift() || !llvm::isa<llvm::ConstantInt>(operation.getOperand(1)))
      oblige(operation, operation.isIntDivRem() ? hazard::division : hazard::overflow, at_.arbitrary({-1, 1}), {0, 0});
    return false;
  }
  const interval word = interval::of_signed(bits);
  const auto operand = [&](unsigned index, std::size_t lane, bool is_signed) {
    return at_.number(value_of(*operation.getOperand(index))[lane], bits, is_signed);
  };
  term_list results;
  const std::size_t lanes = leaves_of(operation.getType(), launch_.layout).size();
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    if (llvm::isa<llvm::CallBase>(operation)) {
      oblige(operation, hazard::overflow, -operand(0, lane, true), word);
    } else if (operation.isShift()) {
      oblige(operation, hazard::shift, operand(1, lane, false), {0, bits - 1});
    } else if (operation.isIntDivRem()) {
      const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
      const term divisor = operand(1, lane, is_signed);
      oblige(operation, hazard::division, divisor, {});
      if (is_signed && at_.known().range(divisor).contains(-1))
        oblige(operation, hazard::overflow, choice(equal(divisor, -1), -operand(0, lane, true), terms_.constant(0)),
               word);
    } else {
      const term left = operand(0, lane, true), right = operand(1, lane, true);
      const term exact = opcode == Instruction::Mul ? product_in_range(at_, left, right, word)
                                                    : binary_operation(at_, opcode, left, right, ample_bits);
      const bool is_modelled = llvm::none_of(subterms(exact), [](term part) {
        return part->kind == op::apply && part->range == interval::of_unsigned(ample_bits);
      });
      oblige(operation, hazard::overflow, is_modelled ? exact : at_.arbitrary({}), word);
      if (!is_modelled)
        return false;
      if (const term fits = within(exact, word); !fits->is_false() && !at_.known().proves(fits))
        at_.establish(fits);
      results.push_back(exact);
    }
  }
  if (results.empty())
    return false;
  values_[&operation] = std::move(results);
  return true;
}

} // namespace sheath::verify
