#include "verify/contract/inverse.hpp"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace sheath::verify::contract {
namespace {

/// The choices that make one guess differ from another.
struct style {
  bool subtracts_first; ///< what is known is an offset of the whole, and not a part of the digits
  unsigned base;        ///< which symbolic factor is the first base
};

term divided(term sum, wide divisor) {
  polynomial whole(sum);
  whole.constant /= divisor;
  for (auto &part : whole.parts)
    part.second /= divisor;
  return whole.build(*sum->store);
}

wide content_of(term sum) {
  const polynomial whole(sum);
  return common_divisor(whole.content(), whole.constant);
}

class digit_solver {
public:
  digit_solver(llvm::ArrayRef<term> unknowns, style how) : unknowns_(unknowns), how_(how) {}

  /// An operand is older than its user, so all that a term is given is there by the time that it is the newest.
  assignment solve(term pattern, term value) {
    spread(pattern, value);
    assignment found;
    while (!given_.empty()) {
      const auto [atom, share] = given_.extract(given_.begin()).mapped();
      if (llvm::is_contained(unknowns_, atom))
        found[atom] = share;
      else if (atom->kind == op::quotient)
        give(atom->operands[0], share * atom->operands[1]);
      else if (atom->kind == op::modulo)
        give_remainder(atom->operands[0], atom->operands[1], share);
      else if (atom->kind == op::choice)
        give(atom->operands[has_unknown(atom->operands[1]) ? 1 : 2], share);
      else if (atom->kind == op::sum || atom->kind == op::product)
        spread(atom, share);
    }
    return found;
  }

  bool has_unknown(term value) const {
    const subterms parts(value);
    return llvm::any_of(unknowns_, [&](term each) { return parts.contains(each); });
  }

private:
  void give(term to, term value) {
    if (const auto [known, is_new] = given_.try_emplace(to->id, to, value); !is_new)
      known->second.second = known->second.second + value;
  }

  /// A rotation is undone by the opposite rotation.
  void give_remainder(term dividend, term divisor, term value) {
    const term shift = dividend - open_part(dividend);
    const bool has_quotient =
        given_.contains(dividend->id) || llvm::any_of(given_, [&](const auto &each) {
          return each.second.first->kind == op::quotient && each.second.first->operands[0] == dividend;
        });
    const bool counts_down = all_are_negative(open_part(dividend));
    give(dividend, has_quotient || shift->range == interval{0, 0} ? value
                   : counts_down                                  ? shift - modulo(shift - value, divisor)
                                                                  : shift + modulo(value - shift, divisor));
  }

  term open_part(term sum) const {
    polynomial open(sum);
    open.constant = 0;
    llvm::erase_if(open.parts, [&](const auto &part) { return !has_unknown(part.first); });
    return open.build(*sum->store);
  }

  static bool all_are_negative(term sum) {
    return llvm::all_of(polynomial(sum).parts, [](const auto &part) { return part.second < 0; });
  }

  /// The known factors of unknown parts, the commonest first.
  term_list bases_of(term open) const {
    llvm::SmallMapVector<term, unsigned, 4> uses;
    for (const auto &part : polynomial(open).parts)
      for (const term factor : factors_of(part.first))
        if (!has_unknown(factor))
          ++uses[factor];
    term_list bases(uses.keys());
    llvm::stable_sort(bases, [&](term a, term b) { return uses[a] > uses[b]; });
    return bases;
  }

  void spread(term sum, term value) {
    const term open = open_part(sum), known = sum - open;
    if (open->is_constant())
      return;
    if (all_are_negative(open))
      return spread(-open, known - value);
    if (const wide scale = content_of(open); scale > 1)
      return content_of(known) % scale == 0 ? spread(divided(sum, scale), quotient(value, scale))
                                            : spread(divided(open, scale), quotient(value - known, scale));
    const term_list bases = bases_of(open);
    if (bases.empty())
      return spread_by_weight(open, value - known);
    const term base = bases[std::exchange(how_.base, 0) % bases.size()];
    auto [high, low] = factor_out(how_.subtracts_first ? open : sum, base);
    if (how_.subtracts_first)
      value = value - known;
    if (!has_unknown(low))
      return spread(high, quotient(value - low, base));
    if (all_are_negative(open_part(low)) && low->range.high <= 0) {
      high = high - 1;
      low = low + base;
    }
    const wide scale = content_of(high);
    spread(divided(high, scale), quotient(quotient(value, scale), base));
    spread(low, modulo(quotient(value, scale), base) * scale + modulo(value, scale));
  }

  void spread_by_weight(term open, term value) {
    auto parts = polynomial(open).parts;
    llvm::stable_sort(parts, [](const auto &a, const auto &b) { return magnitude(a.second) > magnitude(b.second); });
    for (const auto &[part, weight] : parts)
      if (weight < 0) // such a digit counts down from its largest value
        value = value + open->store->checked(-weight, std::min(part->range.high, power_of_two(32)));
    for (const auto &[part, weight] : parts) {
      const term share = quotient(value, magnitude(weight));
      if (part->kind != op::product)
        give(part, weight < 0 ? -share + std::min(part->range.high, power_of_two(32)) : share);
      value = modulo(value, magnitude(weight));
    }
  }

  llvm::ArrayRef<term> unknowns_;
  style how_;
  std::map<unsigned, std::pair<term, term>, std::greater<>> given_;
};

} // namespace

std::vector<assignment> guess_solutions(term pattern, term value, llvm::ArrayRef<term> unknowns) {
  std::vector<assignment> guesses;
  for (const style how : {style{false, 0}, style{true, 0}, style{false, 1}, style{true, 1}}) {
    digit_solver solver(unknowns, how);
    assignment found = solver.solve(pattern, value);
    found.remove_if([&](const auto &each) { return solver.has_unknown(each.second); });
    if (llvm::none_of(guesses, [&](const assignment &old) { return llvm::equal(old, found); }))
      guesses.push_back(std::move(found));
  }
  return guesses;
}

substitution substitution_for(const assignment &values) {
  substitution result;
  for (const auto &[unknown, value] : values)
    result.set(unknown, value);
  return result;
}

} // namespace sheath::verify::contract
