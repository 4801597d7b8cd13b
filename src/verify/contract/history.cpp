#include "verify/contract/history.hpp"

#include "verify/trace/layout.hpp"

namespace sheath::verify::contract {

substitution scope::on_entry(logic &with) const {
  substitution result;
  result.set(counter, with.terms.constant(0));
  result.set(with.now, with.state_at(start.position, with.own(), start.counters));
  for (const carried &each : values)
    result.set(each.unknown, each.first);
  return result;
}

substitution scope::on_repeating(logic &with) const {
  substitution result;
  result.set(counter, counter + 1);
  result.set(with.now, with.state_at(end, with.own(), last.counters));
  for (const carried &each : values)
    result.set(each.unknown, each.next);
  return result;
}

substitution history::instance(logic &with, const place &at, const item &ids, llvm::ArrayRef<term> counters) const {
  substitution theirs = with.as_item(ids);
  for (const auto [counter, value] : llvm::zip(at.counters, counters))
    if (counter != value)
      theirs.set(counter, value);
  return theirs;
}

term history::reaches(logic &with, const place &at, const item &ids, llvm::ArrayRef<term> counters) const {
  substitution theirs = instance(with, at, ids, counters);
  term_list conditions{with.is_valid(ids), theirs(at.guard)};
  for (const auto [index, value] : llvm::zip(at.loops, counters)) {
    const scope &loop = scopes[index];
    if (value == theirs(loop.count))
      continue;
    conditions.push_back(within(value, loop.counter->range));
    substitution before;
    before.set(loop.counter, loop.counter - 1);
    if (!loop.is_monotone)
      conditions.push_back(value <= theirs(loop.count));
    else if (!plainly_implies(at.guard, loop.again))
      conditions.push_back(value <= 0 || theirs(before(loop.again)));
  }
  return conjoin(with.terms, conditions);
}

term changed(logic &with, llvm::AtomicRMWInst::BinOp change, term old, term operand, unsigned bits) {
  using enum llvm::AtomicRMWInst::BinOp;
  const interval range =
      word_range(bits, change == UMin || change == UMax || change == And || change == Or || change == Xor);
  const term a = wrapped(old, range), b = wrapped(operand, range);
  switch (change) {
  case Xchg:
    return operand;
  case Add:
  case Sub:
    return change == Add ? old + operand : old - operand;
  case Min:
  case UMin:
    return minimum(a, b);
  case Max:
  case UMax:
    return maximum(a, b);
  case And:
    return bit_and(a, b);
  case Or:
  case Xor:
    return a + b - bit_and(a, b) * (change == Or ? 1 : 2);
  default:
    return with.fresh({.name = "the result of an atomic", .range = range}, {a, b});
  }
}

llvm::DenseSet<const region *> changeable_regions(const world &launch) {
  llvm::DenseSet<const region *> found;
  for (const region &each : launch.regions)
    if (each.space != memory::own && each.space != memory::anywhere && !is_fixed_variable(each.origin))
      found.insert(&each);
  return found;
}

term precedes(llvm::ArrayRef<term> mine, llvm::ArrayRef<term> theirs, term if_tied) {
  for (std::size_t depth = std::min(mine.size(), theirs.size()); depth-- > 0;)
    if_tied = mine[depth] <= theirs[depth] && (mine[depth] < theirs[depth] || if_tied);
  return if_tied;
}

} // namespace sheath::verify::contract
