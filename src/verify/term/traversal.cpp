#include "verify/term/traversal.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

/// Calls `finish` on each subterm that `is_done` does not exclude, operands first. Terms can be too deep to recurse on.
void walk(term root, llvm::function_ref<bool(term)> is_done, llvm::function_ref<void(term)> finish) {
  llvm::SmallVector<std::pair<term, unsigned>, 16> path;
  if (!is_done(root))
    path.emplace_back(root, 0);
  while (!path.empty()) {
    auto &[at, next] = path.back();
    if (next == at->operands.size())
      finish(path.pop_back_val().first);
    else if (const term operand = at->operands[next++]; !is_done(operand))
      path.emplace_back(operand, 0);
  }
}

} // namespace

term rebuild(term_store &store, term old, llvm::ArrayRef<term> operands) {
  switch (old->kind) {
  case op::sum: {
    polynomial sum;
    sum.constant = old->value;
    for (const auto [operand, coefficient] : llvm::zip(operands, old->coefficients))
      sum.add(operand, coefficient);
    return sum.build(store);
  }
  case op::product: {
    term product = operands[0];
    for (const term factor : operands.drop_front())
      product = product * factor;
    return product;
  }
  case op::symbol:
    return old + 0;
  case op::apply:
    return store.apply(static_cast<unsigned>(old->value), operands);
  case op::quotient:
    return quotient(operands[0], operands[1]);
  case op::modulo:
    return modulo(operands[0], operands[1]);
  case op::bit_and:
    return bit_and(operands[0], operands[1]);
  case op::choice:
    return choice(operands[0], operands[1], operands[2]);
  case op::at_most:
    return operands[0] <= old->value;
  case op::equals:
    return equal(operands[0], old->value);
  case op::all:
    return conjoin(store, operands);
  case op::negation:
    return !operands[0];
  }
  return old;
}

void subterms::add(term root) {
  walk(
      root, [&](term at) { return seen_.contains(at); },
      [&](term at) {
        seen_.insert(at);
        found_.push_back(at);
      });
}

void substitution::set(term symbol, term value) {
  results_[symbol] = value;
  oldest_ = std::min(oldest_, symbol->id);
}

term substitution::operator()(term root) {
  const auto result_of = [&](term at) { return at->newest < oldest_ ? at : results_.lookup(at); };
  walk(
      root, [&](term at) { return result_of(at).exists(); },
      [&](term at) {
        const auto operands = llvm::to_vector<4>(llvm::map_range(at->operands, result_of));
        const term result = llvm::equal(operands, at->operands) ? at : rebuild(*at->store, at, operands);
        results_[at] = result;
      });
  return result_of(root);
}

term refreshed(term root) {
  llvm::DenseMap<term, term> results;
  for (const term at : subterms(root)) {
    const auto operands = llvm::to_vector<4>(llvm::map_range(at->operands, [&](term t) { return results.at(t); }));
    results[at] = rebuild(*at->store, at, operands);
  }
  return results.at(root);
}

wide combine(const node &of, llvm::ArrayRef<wide> operands) {
  using bits = unsigned __int128; // so that an absurd model cannot overflow
  switch (of.kind) {
  case op::sum: {
    bits sum = of.value;
    for (std::size_t index = 0; index < operands.size(); ++index)
      sum += static_cast<bits>(operands[index]) * of.coefficients[index];
    return static_cast<wide>(sum);
  }
  case op::product: {
    bits product = 1;
    for (const wide factor : operands)
      product *= factor;
    return static_cast<wide>(product);
  }
  case op::quotient:
    return floor_divide(operands[0], std::max<wide>(operands[1], 1));
  case op::modulo:
    return floor_modulo(operands[0], std::max<wide>(operands[1], 1));
  case op::bit_and:
    return operands[0] & operands[1];
  case op::choice:
    return operands[0] != 0 ? operands[1] : operands[2];
  case op::at_most:
    return operands[0] <= of.value;
  case op::equals:
    return operands[0] == of.value;
  case op::all:
    return !llvm::is_contained(operands, 0);
  default:
    return operands[0] == 0;
  }
}

wide evaluate(term root, const valuation &values) {
  valuation results;
  for (const term at : subterms(root)) {
    wide value = 0;
    if (at->kind != op::symbol && at->kind != op::apply)
      value =
          combine(*at.get(), llvm::to_vector<6>(llvm::map_range(at->operands, [&](term t) { return results.at(t); })));
    else if (const auto given = values.find(at); given != values.end())
      value = given->second;
    else
      value = at->range.nearest(at->store->declaration_of(at).typical);
    results[at] = value;
  }
  return results.at(root);
}

} // namespace sheath::verify
