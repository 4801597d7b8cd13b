#include "verify/term/term.hpp"

namespace sheath::verify {
namespace {

std::size_t mixed(std::uint64_t hash, wide value) {
  hash = (hash ^ static_cast<std::uint64_t>(value) ^ static_cast<std::uint64_t>(value >> 64) * 31) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

/// The range of `a + factor * b`, found without making a node.
interval range_of_sum(term a, term b, wide factor) {
  polynomial sum(a);
  sum.add(b, factor);
  interval range{sum.constant, sum.constant};
  for (const auto &[part, coefficient] : sum.parts)
    range = range + part->range * interval{coefficient, coefficient};
  return range;
}

/// The range of `value` where `condition` has the truth value `holds`. This makes `min` and `max` exact.
interval range_given(term value, term condition, bool holds) {
  if (condition->kind == op::all && holds) {
    interval range = value->range;
    for (const term part : condition->operands)
      range = intersection(range, range_given(value, part, true));
    return range;
  }
  if (condition->kind == op::negation)
    return range_given(value, condition->operands[0], !holds);
  if (condition->kind != op::at_most || value->is_constant())
    return value->range;
  const term tested = condition->operands[0];
  const interval known = holds ? interval{-unbounded, condition->value} : interval{condition->value + 1, unbounded};
  const interval above = range_of_sum(value, tested, -1) + known;
  const interval below = range_of_sum(value, tested, 1) + known * interval{-1, -1};
  return intersection(value->range, intersection(above, below));
}

interval range_of_choice(const node &of) {
  const interval if_true = range_given(of.operands[1], of.operands[0], true);
  const interval if_false = range_given(of.operands[2], of.operands[0], false);
  if (if_true.is_empty() || if_false.is_empty())
    return hull(of.operands[1]->range, of.operands[2]->range);
  return hull(if_true, if_false);
}

} // namespace

term_store::term_store() : true_(intern(op::all, 0, {})), false_(intern(op::negation, 0, {true_})) {}

unsigned term_store::declare(declaration what) {
  declarations_.push_back(std::move(what));
  return declarations_.size() - 1;
}

term term_store::apply(unsigned function, llvm::ArrayRef<term> arguments) {
  const term result = intern(op::apply, function, arguments);
  return result->range.is_point() ? constant(result->range.low) : result;
}

interval term_store::range_of(const node &of) const {
  const auto operand = [&](unsigned index) { return of.operands[index]->range; };
  switch (of.kind) {
  case op::sum: {
    interval range{of.value, of.value};
    for (unsigned index = 0; index < of.operands.size(); ++index)
      range = range + operand(index) * interval{of.coefficients[index], of.coefficients[index]};
    return range;
  }
  case op::product: {
    interval range{1, 1};
    for (const term factor : of.operands)
      range = range * factor->range;
    return range;
  }
  case op::symbol:
  case op::apply:
    return declarations_[static_cast<std::size_t>(of.value)].range;
  case op::quotient:
    return floor_divide(operand(0), operand(1));
  case op::modulo: {
    const wide most = operand(1).high >= unbounded ? unbounded : std::max<wide>(operand(1).high - 1, 0);
    return {0, operand(0).low >= 0 ? std::min(most, operand(0).high) : most};
  }
  case op::bit_and:
    return {0, std::max<wide>(0, std::min(operand(0).high, operand(1).high))};
  case op::choice:
    return range_of_choice(of);
  default:
    return {0, 1};
  }
}

term term_store::intern(op kind, wide value, llvm::ArrayRef<term> operands, llvm::ArrayRef<wide> coefficients) {
  work_ += 1 + operands.size();
  std::size_t hash = mixed(mixed(1, static_cast<int>(kind)), value);
  for (const term operand : operands)
    hash = mixed(hash, operand->id);
  for (const wide coefficient : coefficients)
    hash = mixed(hash, coefficient);
  for (auto [at, end] = by_hash_.equal_range(hash); at != end; ++at) {
    const node &old = *at->second;
    if (old.kind == kind && old.value == value && operands.equals(old.operands) &&
        coefficients.equals(old.coefficients))
      return term(&old);
  }

  node made{.kind = kind, .value = value, .store = this, .id = size()};
  made.operands.assign(operands.begin(), operands.end());
  made.coefficients.assign(coefficients.begin(), coefficients.end());
  if (kind == op::symbol || kind == op::apply) {
    const declaration &declared = declarations_[static_cast<std::size_t>(value)];
    made.varies = declared.varies;
    made.is_opaque = declared.is_opaque;
    made.newest = kind == op::symbol && made.varies != variation::none ? made.id : 0;
  }
  for (const term operand : operands) {
    made.newest = std::max(made.newest, operand->newest);
    made.varies = std::max(made.varies, operand->varies);
    made.is_opaque |= operand->is_opaque;
  }
  made.range = range_of(made);
  nodes_.push_back(std::move(made));
  by_hash_.emplace(hash, &nodes_.back());
  return term(&nodes_.back());
}

bool term_store::narrow(term atom, interval range) {
  const interval narrower = intersection(atom->range, range);
  if (narrower == atom->range || narrower.is_empty())
    return false;
  nodes_[atom->id].range = narrower;
  for (unsigned id = atom->id + 1; id < size(); ++id)
    if (node &later = nodes_[id]; later.kind != op::symbol && later.kind != op::apply)
      later.range = range_of(later);
  return true;
}

wide term_store::checked(wide a, wide b, wide c) {
  wide result = 0;
  if (__builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result) || result >= unbounded ||
      result <= -unbounded) {
    is_spoiled_ = true;
    return 1;
  }
  return result;
}

} // namespace sheath::verify
