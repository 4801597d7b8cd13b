#include "verify/solver/lemmas.hpp"

#include "verify/term/traversal.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace sheath::verify {
namespace {

constexpr std::size_t most_lemmas = 1500;
constexpr std::size_t most_siblings = 6;

/// Makes `value <= limit` without the folding that would use the very fact that is to be stated.
term stated_at_most(term value, wide limit) { return value->store->intern(op::at_most, limit, {value}); }

class lemma_finder {
public:
  std::vector<term> find(term condition) {
    parts_.add(condition);
    // Definitions add parts, which are looked at in turn.
    for (std::size_t done = 0; done < parts_.size();)
      look_at(parts_[done++]);
    return std::move(lemmas_);
  }

private:
  void state(term lemma) {
    if (!lemma->is_true())
      lemmas_.push_back(lemma);
  }

  void look_at(term part) {
    switch (part->kind) {
    case op::quotient:
    case op::modulo:
      if (!part->operands[1]->is_constant())
        define_division(part->operands[0], part->operands[1]);
      break;
    case op::bit_and:
      order_mask(part, part->operands[0], part->operands[1]);
      break;
    case op::product:
      order_products(part);
      relate_siblings(part);
      break;
    case op::at_most:
    case op::equals:
      order_products(part->operands[0]);
      if (part->kind == op::equals || part->operands[0]->operands.size() > 3)
        split_digits(part->operands[0]);
      break;
    default:
      break;
    }
  }

  void define_division(term dividend, term divisor) {
    if (!divisions_.insert({dividend, divisor}).second)
      return;
    term_store &store = *dividend->store;
    const term whole = store.intern(op::quotient, 0, {dividend, divisor});
    const term rest = store.intern(op::modulo, 0, {dividend, divisor});
    const term meaning = implies(divisor >= 1, equal(dividend, whole * divisor + rest) && rest < divisor);
    state(meaning);
    parts_.add(meaning);
    state(implies(divisor <= 0, equal(whole, dividend) && rest <= 0));
  }

  void order_mask(term mask, term a, term b) {
    const term is_proper = a >= 0 && b >= 0;
    state(implies(is_proper, mask <= a && mask <= b));
    if (const wide larger = std::max(a->range.high, b->range.high); larger < power_of_two(64))
      state(implies(is_proper, a + b - mask <= power_of_two(bit_length(larger)) - 1));
    state(implies(is_proper && equal(a, b), equal(mask, a)));
  }

  /// States how `atom * factor` compares with `atom`.
  void order_multiple(term atom, term factor) {
    polynomial primitive(factor);
    if (primitive.parts.empty() || lemmas_.size() > most_lemmas)
      return;
    wide divisor = common_divisor(primitive.content(), primitive.constant);
    divisor = primitive.parts.back().second < 0 ? -divisor : divisor;
    primitive.constant /= divisor;
    for (auto &part : primitive.parts)
      part.second /= divisor;
    factor = primitive.build(*atom->store);
    if (!multiples_.insert({atom, factor}).second)
      return;
    const term multiple = atom * factor;
    for (const wide sign : {1, -1}) {
      if ((atom * sign)->range.high <= 0)
        continue;
      const term has_sign = atom * sign >= 0;
      state(implies(has_sign && factor >= 1, stated_at_most((atom - multiple) * sign, 0)));
      state(implies(has_sign && factor <= -1, stated_at_most((atom + multiple) * sign, 0)));
    }
    state(implies(equal(factor, 0) || equal(atom, 0), stated_at_most(multiple, 0) && !stated_at_most(multiple, -1)));
    state(implies(equal(factor, 1), equal(multiple, atom)));
    order_products(factor);
  }

  /// Factors a polynomial by each atom that its products have.
  void order_products(term value) {
    if (!ordered_.insert(value).second)
      return;
    llvm::SmallMapVector<term, unsigned, 8> uses;
    for (const auto &[part, coefficient] : polynomial(value).parts)
      if (part->kind == op::product)
        for (const term atom : part->operands)
          ++uses[atom];
    for (const auto &[atom, count] : uses) {
      const auto [factor, rest] = factor_out(value, atom);
      if (value->kind == op::sum && factor->kind == op::sum && factor->operands.size() == 1 && factor->value == 0)
        continue; // the product's own lemmas say as much
      order_multiple(atom, factor);
      order_multiple(atom, factor - polynomial(factor).constant);
      if (count > 1)
        order_products(rest);
    }
  }

  /// An index such as `1000 * row + column` is a number with digits. Splitting on whether two indices agree in their
  /// leading digits leaves cases that need no branching on integers.
  void split_digits(term difference) {
    const polynomial whole(difference);
    llvm::SmallVector<wide, 8> radices;
    for (const auto &[part, coefficient] : whole.parts) {
      const auto is_opposite = [&](const auto &other) { return other.second == -coefficient; };
      if (coefficient > 1 && llvm::any_of(whole.parts, is_opposite) && !llvm::is_contained(radices, coefficient))
        radices.push_back(coefficient);
    }
    for (const wide radix : radices) {
      polynomial digits;
      for (const auto &[part, coefficient] : whole.parts)
        if (coefficient % radix == 0)
          digits.parts.emplace_back(part, coefficient / radix);
      const term leading = digits.build(*difference->store);
      if (split_.insert(leading).second)
        state(leading <= -1 || leading >= 1 || equal(leading, 0));
    }
  }

  /// Compares products that share a factor, such as those of two work-items.
  void relate_siblings(term product) {
    for (const term atom : product->operands) {
      const term factor = factor_out(product, atom).factor;
      if (atom->varies > factor->varies)
        continue;
      term_list &siblings = siblings_[atom];
      if (siblings.size() >= most_siblings)
        continue;
      for (const term sibling : siblings)
        order_multiple(atom, factor - sibling);
      siblings.push_back(factor);
    }
  }

  subterms parts_;
  std::vector<term> lemmas_;
  llvm::DenseSet<std::pair<term, term>> divisions_, multiples_;
  llvm::DenseSet<term> ordered_, split_;
  llvm::DenseMap<term, term_list> siblings_;
};

} // namespace

std::vector<term> lemmas_for(term condition) { return lemma_finder().find(condition); }

} // namespace sheath::verify
