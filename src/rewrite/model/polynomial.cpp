#include "rewrite/model/polynomial.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::rewrite::model {
namespace {

constexpr std::int64_t largest_coefficient = INT32_MAX;
constexpr std::size_t highest_degree = 4;
constexpr std::size_t most_terms = 32;

bool is_natural(const bounds &known, const polynomial &value, int &budget) {
  const std::optional<symbol> last = value.latest();
  if (value.is_lost() || --budget < 0)
    return false;
  if (!last)
    return value.constant() >= 0;
  // The value is `rest + factor * last`, so it is least at one end of the range of `last`.
  const auto [rest, factor] = value.split(*last);
  if (const auto least = known.least_of(*last); least && is_natural(known, factor, budget))
    return is_natural(known, rest + factor * *least, budget);
  const polynomial *rounds = known.rounds_of(*last);
  return rounds != nullptr && is_natural(known, factor * -1, budget) &&
         is_natural(known, rest + factor * (*rounds - 1), budget);
}

} // namespace

polynomial::polynomial(std::int64_t constant) { add({}, constant); }

polynomial polynomial::of(symbol alone) {
  polynomial made;
  made.add({alone}, 1);
  return made;
}

void polynomial::add(const product &factors, std::int64_t coefficient) {
  const std::int64_t sum = is_lost_ ? 0 : terms_[factors] += coefficient;
  if (sum == 0)
    terms_.erase(factors);
  is_lost_ |= std::abs(sum) > largest_coefficient || factors.size() > highest_degree || terms_.size() > most_terms;
  if (is_lost_)
    terms_.clear();
}

std::optional<std::int64_t> polynomial::constant() const {
  if (is_lost_ || latest())
    return std::nullopt;
  return terms_.empty() ? 0 : terms_.begin()->second;
}

std::optional<symbol> polynomial::latest() const {
  std::optional<symbol> found;
  for (const auto &[factors, coefficient] : terms_)
    if (!factors.empty())
      found = std::max(found.value_or(0), factors.back());
  return found;
}

std::pair<polynomial, polynomial> polynomial::split(symbol which) const {
  polynomial rest, factor;
  rest.is_lost_ = factor.is_lost_ = is_lost_;
  for (const auto &[factors, coefficient] : terms_) {
    product others = factors;
    llvm::erase(others, which);
    factor.is_lost_ |= others.size() + 1 < factors.size();
    (others.size() == factors.size() ? rest : factor).add(others, coefficient);
  }
  return {rest, factor};
}

polynomial operator+(polynomial left, const polynomial &right) {
  left.is_lost_ |= right.is_lost_;
  left.add({}, 0);
  for (const auto &[factors, coefficient] : right.terms_)
    left.add(factors, coefficient);
  return left;
}

polynomial operator*(const polynomial &left, const polynomial &right) {
  polynomial result;
  result.is_lost_ = left.is_lost_ || right.is_lost_;
  for (const auto &[first, one] : left.terms_) {
    for (const auto &[second, other] : right.terms_) {
      polynomial::product factors = first;
      factors.append(second);
      llvm::sort(factors);
      result.add(factors, one * other);
    }
  }
  return result;
}

std::optional<std::int64_t> bounds::least_of(symbol which) const {
  if (const auto found = least.find(which); found != least.end())
    return found->second;
  return given != nullptr ? given->least_of(which) : std::nullopt;
}

const polynomial *bounds::rounds_of(symbol which) const {
  if (const auto found = rounds.find(which); found != rounds.end())
    return &found->second;
  return given != nullptr ? given->rounds_of(which) : nullptr;
}

bool bounds::at_most(const polynomial &low, const polynomial &high) const {
  int budget = 200;
  return is_natural(*this, high - low, budget);
}

void bounds::assume_positive(const polynomial &length) {
  const std::optional<symbol> last = length.latest();
  if (!last)
    return;
  const auto [rest, factor] = length.split(*last);
  std::optional<std::int64_t> lowest;
  if (const auto offset = rest.constant(); offset && factor == 1) {
    lowest = 1 - *offset;
  } else if (rest == 0 && at_most(0, factor)) {
    lowest = 1;
    assume_positive(factor);
  }
  if (lowest > least_of(*last))
    least[*last] = *lowest;
}

} // namespace sheath::rewrite::model
