// Sums and products.
#include "verify/term/term.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

term product_of(term_store &store, term_list factors) {
  if (factors.empty())
    return store.constant(1);
  llvm::sort(factors, [](term a, term b) { return a->id < b->id; });
  return factors.size() == 1 ? factors[0] : store.intern(op::product, 0, factors);
}

void add_part(polynomial &sum, term part, wide coefficient, wide factor) {
  term_store &store = *part->store;
  auto *at = llvm::partition_point(sum.parts, [&](const auto &old) { return old.first->id < part->id; });
  if (at == sum.parts.end() || at->first != part)
    at = sum.parts.insert(at, {part, 0});
  at->second = store.checked(coefficient, factor, at->second);
  if (at->second == 0)
    sum.parts.erase(at);
}

} // namespace

polynomial::polynomial(term whole) { add(whole, 1); }

void polynomial::add(term addend, wide factor) {
  if (addend->range.is_point()) {
    constant = addend->store->checked(addend->range.low, factor, constant);
  } else if (addend->kind != op::sum) {
    add_part(*this, addend, 1, factor);
  } else {
    constant = addend->store->checked(addend->value, factor, constant);
    for (const auto [part, coefficient] : llvm::zip(addend->operands, addend->coefficients))
      add_part(*this, part, coefficient, factor);
  }
}

wide polynomial::content() const {
  wide divisor = 0;
  for (const auto &part : parts)
    divisor = divisor == 1 ? 1 : common_divisor(divisor, part.second);
  return divisor;
}

term polynomial::build(term_store &store) const {
  if (constant == 0 && parts.size() == 1 && parts[0].second == 1)
    return parts[0].first;
  return store.intern(op::sum, constant, llvm::to_vector<6>(llvm::make_first_range(parts)),
                      llvm::to_vector<6>(llvm::make_second_range(parts)));
}

term_list factors_of(term part) { return part->kind == op::product ? term_list(part->operands) : term_list{part}; }

factoring factor_out(term whole, term atom) {
  term_store &store = *whole->store;
  const polynomial all(whole);
  polynomial factor, rest;
  rest.constant = all.constant;
  for (const auto &[part, coefficient] : all.parts) {
    term_list factors = factors_of(part);
    if (const auto *found = llvm::find(factors, atom); found != factors.end()) {
      factors.erase(found);
      factor.add(product_of(store, factors), coefficient);
    } else {
      rest.parts.emplace_back(part, coefficient);
    }
  }
  return {factor.build(store), rest.build(store)};
}

term operator+(term a, term b) {
  polynomial sum(a);
  sum.add(b, 1);
  return sum.build(*a->store);
}

term operator-(term a, term b) {
  polynomial sum(a);
  sum.add(b, -1);
  return sum.build(*a->store);
}

term operator+(term a, wide b) {
  polynomial sum(a);
  sum.constant = a->store->checked(b, 1, sum.constant);
  return sum.build(*a->store);
}

term operator*(term a, wide b) {
  polynomial sum;
  sum.add(a, b);
  return sum.build(*a->store);
}

term operator*(term a, term b) {
  term_store &store = *a->store;
  const polynomial left(a), right(b);
  polynomial sum;
  sum.add(b, left.constant);
  for (const auto &[part, coefficient] : left.parts) {
    sum.add(part, store.checked(coefficient, right.constant));
    for (const auto &[other, other_coefficient] : right.parts) {
      term_list factors = factors_of(part);
      factors.append(factors_of(other));
      sum.add(product_of(store, std::move(factors)), store.checked(coefficient, other_coefficient));
    }
  }
  return sum.build(store);
}

} // namespace sheath::verify
