#include "verify/contract/atomics.hpp"

namespace sheath::verify::contract {
namespace {

/// How many work-items of a launch meet a condition, if that is the same for all or limits their number; else null.
term count_of(const logic &with, term guard) {
  const world &launch = with.launch;
  const identity &self = launch.first;
  const term items = launch.items[0] * launch.items[1] * launch.items[2];
  term count = items * launch.groups[0] * launch.groups[1] * launch.groups[2];
  for (const term test : conjuncts_of(guard)) {
    if (test->varies == variation::none)
      continue;
    const term excess = excess_of(test);
    const term last = excess.exists() ? launch.linear_id(self) + with.group_number() * items - excess : term();
    if (!last.exists() || last->varies != variation::none)
      return {};
    count = minimum(count, last + 1);
  }
  return count;
}

/// What a work-item that makes the store knows after all have. Null if nothing.
term effect_of(logic &with, const history &past, const store &made) {
  using enum llvm::AtomicRMWInst::BinOp;
  const unsigned bits = 8 * made.bytes;
  const bool is_unsigned = made.change == UMin || made.change == UMax || made.change == And || made.change == Or;
  const auto word_at = [&](std::size_t position) {
    return with.load(with.state_at(position, with.own(), made.counters), made.target->base + made.offset, bits,
                     is_unsigned);
  };
  const term before = word_at(made.position), after = word_at(made.position + 1);
  const term operand = wrapped(made.operand, word_range(bits, is_unsigned));
  if (made.change == Max || made.change == UMax)
    return before <= after && operand <= after;
  if (made.change == Min || made.change == UMin)
    return after <= before && after <= operand;
  if (made.change == And || made.change == Or)
    return equal(bit_and(after, operand), made.change == Or ? operand : after);
  const auto stores_the_same = [&](const store &other) {
    return !other.is_atomic || other.target != made.target || other.operand == made.operand;
  };
  if (made.change == Xchg)
    return operand->is_of_launch() && llvm::all_of(past.stores, stores_the_same) ? equal(after, operand) : term();
  const bool is_uniform =
      made.loops.empty() && made.offset->varies == variation::none && operand->varies == variation::none;
  const term count =
      made.change == Add && is_uniform && made.target->space == memory::global ? count_of(with, made.guard) : term();
  return count.exists() ? equal(after, wrapped(before + count * operand, word_range(bits))) : term();
}

} // namespace

bool commutes_with_others(const history &past, const store &atomic) {
  const auto is_other_kind = [&](const store &other) {
    return other.is_atomic && other.target == atomic.target &&
           (other.change != atomic.change || other.bytes != atomic.bytes);
  };
  return atomic.change && !past.is_alone && atomic.hidden_from == SIZE_MAX && llvm::none_of(past.stores, is_other_kind);
}

std::vector<statement> effects_of_atomics(logic &with, const history &past) {
  std::vector<statement> found;
  for (const store &each : past.stores) {
    if (!commutes_with_others(past, each))
      continue;
    const term effect = effect_of(with, past, each);
    if (!effect.exists())
      continue;
    statement &made = found.emplace_back(statement{each, 0, effect});
    // Whenever any work-item adds, the first does.
    if (each.change == llvm::AtomicRMWInst::Add) {
      item first;
      first.fill(with.terms.constant(0));
      made.guard = with.as_item(first)(made.guard);
    } else {
      made.formula = implies(made.guard, effect); // so that what the guard reads finds the work-item
    }
  }
  return found;
}

} // namespace sheath::verify::contract
