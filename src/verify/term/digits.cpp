#include "verify/term/digits.hpp"

#include "verify/term/traversal.hpp"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace sheath::verify {
namespace {

class digit_reader {
public:
  explicit digit_reader(llvm::ArrayRef<term> unknowns) : unknowns_(unknowns) {}

  /// Shares `value` out among the parts of a sum, the heaviest first.
  void spread(term sum, term value) {
    std::vector<std::pair<term, term>> weighted;
    for (const auto &[part, coefficient] : polynomial(sum).parts) {
      const term_list factors = factors_of(part);
      const term *digit = llvm::find_if(factors, [&](term each) { return has_unknown(each); });
      if (digit == factors.end() || llvm::is_contained(llvm::make_first_range(weighted), *digit))
        continue;
      const factoring split = factor_out(sum, *digit);
      weighted.emplace_back(*digit, split.factor);
      sum = split.rest;
    }
    term rest = value - sum;
    for (auto &[digit, weight] : weighted) {
      if (evaluate(weight) < 0) { // such a digit counts down from its largest value
        rest = rest - weight * digit->range.high;
        reversed_.insert(digit);
        weight = -weight;
      }
    }
    llvm::stable_sort(weighted, [](const auto &a, const auto &b) { return evaluate(a.second) > evaluate(b.second); });
    for (const auto &[digit, weight] : weighted) {
      const term share = quotient(rest, weight);
      give(digit, reversed_.erase(digit) ? -share + digit->range.high : share);
      rest = modulo(rest, weight);
    }
  }

  /// An operand is older than its user, so all that a term is given is there by the time that it is the newest.
  llvm::DenseMap<term, term> finish() {
    llvm::DenseMap<term, term> guesses;
    while (!given_.empty()) {
      const auto [atom, value] = given_.extract(given_.begin()).mapped();
      if (atom->kind == op::symbol)
        guesses[atom] = recombined(value);
      else if (atom->kind == op::quotient)
        give(atom->operands[0], value * atom->operands[1]);
      else if (atom->kind == op::modulo)
        give(atom->operands[0], value);
      else if (atom->kind == op::choice)
        give(atom->operands[1], value);
      else if (atom->kind == op::sum || atom->kind == op::product)
        spread_whole(atom, recombined(value));
    }
    return guesses;
  }

private:
  bool has_unknown(term part) const {
    const subterms parts(part);
    return llvm::any_of(unknowns_, [&](term each) { return parts.contains(each); });
  }

  void spread_whole(term sum, term value) {
    if (spread_.insert(sum).second)
      spread(sum, value);
  }

  void give(term to, term value) {
    const auto [known, is_new] = given_.try_emplace(to->id, to, value);
    if (!is_new)
      known->second.second = known->second.second + value;
  }

  llvm::ArrayRef<term> unknowns_;
  std::map<unsigned, std::pair<term, term>, std::greater<>> given_;
  llvm::DenseSet<term> reversed_, spread_;
};

} // namespace

term recombined(term sum) {
  const polynomial whole(sum);
  for (const auto &[part, weight] : whole.parts) {
    if (part->kind != op::quotient || !part->operands[1]->is_constant() || part->operands[1]->value < 2)
      continue;
    const wide divisor = part->operands[1]->value;
    const term rest = modulo(part->operands[0], divisor);
    if (weight % divisor == 0 && llvm::is_contained(whole.parts, std::pair(rest, weight / divisor)))
      return recombined(sum + (part->operands[0] - part * divisor - rest) * (weight / divisor));
  }
  return sum;
}

llvm::DenseMap<term, term> guess_digits(term offset, term place, llvm::ArrayRef<term> unknowns) {
  digit_reader reader(unknowns);
  reader.spread(offset, place);
  return reader.finish();
}

} // namespace sheath::verify
