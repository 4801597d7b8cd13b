// The prover's language: polynomials over mathematical integers, and conditions on them.
//
// Terms are kept in a normal form and shared, so equal terms are the same node. Each knows an interval that holds its
// value, and the constructors fold whatever those intervals decide.
#pragma once

#include "verify/term/interval.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <deque>
#include <unordered_map>
#include <vector>

namespace sheath::verify {

enum class op {
  sum,      ///< `value` plus each operand times its coefficient; a constant has no operands
  product,  ///< of two or more atoms, which are the integer terms below
  symbol,   ///< `value` is its number
  apply,    ///< the uninterpreted function numbered `value`
  quotient, ///< rounded down; a divisor below 1 counts as 1
  modulo,   ///< what `quotient` leaves
  bit_and,  ///< of two operands that are not negative
  choice,   ///< condition, value if true, value if false
  at_most,  ///< the operand is at most `value`
  equals,   ///< the operand is `value`
  all,      ///< truth has no operands
  negation,
};

/// What a term's value may differ between, in rising order.
enum class variation { none, group, item };

struct node;
class term_store;

/// A handle to a node, or null. `==` compares handles; `equal` builds a condition.
class term {
public:
  term() = default;
  explicit term(const node *target) : node_(target) {}

  const node *operator->() const { return node_; }
  const node *get() const { return node_; }
  bool exists() const { return node_ != nullptr; }
  bool operator==(const term &) const = default;

private:
  const node *node_ = nullptr;
};

using term_list = llvm::SmallVector<term, 4>;

struct node {
  op kind = op::sum;
  wide value = 0;
  term_list operands{};
  llvm::SmallVector<wide, 2> coefficients{};

  term_store *store = nullptr;
  unsigned id = 0;     ///< larger than those of its operands
  unsigned newest = 0; ///< the largest id of a symbol in it that varies
  interval range{};
  variation varies = variation::none;
  bool is_opaque = false; ///< it depends on memory, or on something else that is not modelled

  bool is_constant() const { return kind == op::sum && operands.empty(); }
  bool is_true() const { return kind == op::all && operands.empty(); }
  bool is_false() const { return kind == op::negation && operands[0]->is_true(); }
  bool is_condition() const { return kind >= op::at_most; }
  /// Whether it is an expression of the launch's arguments and geometry alone.
  bool is_of_launch() const { return varies == variation::none && !is_opaque; }
};

} // namespace sheath::verify

template <>
struct llvm::DenseMapInfo<sheath::verify::term> {
  using term = sheath::verify::term;
  using pointers = DenseMapInfo<const sheath::verify::node *>;
  static term getEmptyKey() { return term(pointers::getEmptyKey()); }
  static term getTombstoneKey() { return term(pointers::getTombstoneKey()); }
  static unsigned getHashValue(term t) { return pointers::getHashValue(t.get()); }
  static bool isEqual(term a, term b) { return a == b; }
};

namespace sheath::verify {

/// A symbol, or an uninterpreted function.
struct declaration {
  std::string name{};
  interval range{};
  variation varies = variation::none; ///< of a symbol; a function's result varies as its arguments do
  bool is_opaque = false;
  wide typical = 0; ///< a plausible value, for comparing bounds and for filling in witnesses
};

/// Owns terms. Terms of different stores never mix.
class term_store {
public:
  term_store();
  term_store(const term_store &) = delete;
  term_store &operator=(const term_store &) = delete;

  term constant(wide value) { return intern(op::sum, value, {}); }
  term truth(bool value) const { return value ? true_ : false_; }
  term symbol(declaration what) { return intern(op::symbol, declare(std::move(what)), {}); }
  unsigned declare(declaration what);
  term apply(unsigned function, llvm::ArrayRef<term> arguments);

  /// The declaration of a symbol, or of the function that a term applies.
  const declaration &declaration_of(term atom) const { return declarations_[static_cast<std::size_t>(atom->value)]; }

  /// Records that a symbol or an application lies in `range`. Returns whether that was news.
  bool narrow(term atom, interval range);

  /// The node with these parts, which must be in normal form.
  term intern(op kind, wide value, llvm::ArrayRef<term> operands, llvm::ArrayRef<wide> coefficients = {});

  /// `a * b + c`. A result too large to keep spoils the store.
  wide checked(wide a, wide b, wide c = 0);

  /// Whether a coefficient overflowed. If so, nothing that was concluded from these terms may be believed.
  bool is_spoiled() const { return is_spoiled_; }
  unsigned size() const { return nodes_.size(); }
  /// How many nodes and operands have been looked up: a measure of time that is the same on every machine.
  std::uint64_t work() const { return work_; }

private:
  interval range_of(const node &of) const;

  std::deque<node> nodes_;
  std::unordered_multimap<std::size_t, const node *> by_hash_;
  std::deque<declaration> declarations_;
  term true_, false_;
  bool is_spoiled_ = false;
  std::uint64_t work_ = 0;
};

/// A term taken apart as a constant plus multiples of atoms and products, in the order of their ids.
struct polynomial {
  wide constant = 0;
  llvm::SmallVector<std::pair<term, wide>, 6> parts{};

  polynomial() = default;
  explicit polynomial(term whole);

  void add(term addend, wide factor);
  /// The greatest common divisor of the coefficients, which is 0 for a constant.
  wide content() const;
  term build(term_store &store) const;
};

/// The atoms whose product a part of a polynomial is.
term_list factors_of(term part);

/// `whole` as `atom * factor + rest`, where no part of `rest` has `atom` as a factor.
struct factoring {
  term factor, rest;
};
factoring factor_out(term whole, term atom);

term operator+(term a, term b);
term operator-(term a, term b);
term operator*(term a, term b);
term operator+(term a, wide b);
term operator*(term a, wide b);
inline term operator-(term a, wide b) { return a + -b; }
inline term operator-(term a) { return a * -1; }

term quotient(term dividend, term divisor);
term modulo(term dividend, term divisor);
inline term quotient(term dividend, wide divisor) { return quotient(dividend, dividend->store->constant(divisor)); }
inline term modulo(term dividend, wide divisor) { return modulo(dividend, dividend->store->constant(divisor)); }
/// Division as in C, by a divisor that is not zero.
term truncated_quotient(term dividend, term divisor);
term truncated_remainder(term dividend, term divisor);
/// The simplest term that differs from `value` by a multiple of `modulus`.
term congruent(term value, wide modulus);
/// The member of `range`, a machine word's, that differs from `value` by a multiple of the range's size.
term wrapped(term value, interval range);
/// In two's complement. Unless one operand is constant, neither may be negative.
term bit_and(term a, term b);

term choice(term condition, term if_true, term if_false);
/// As `choice`, between conditions.
term select(term condition, term if_true, term if_false);
term minimum(term a, term b);
term maximum(term a, term b);
/// 1 or 0.
term as_number(term condition);

term operator<=(term a, wide b);
term equal(term a, wide b);
term operator!(term condition);
term conjoin(term_store &store, llvm::ArrayRef<term> conditions);
term disjoin(term_store &store, llvm::ArrayRef<term> conditions);

inline term operator>=(term a, wide b) { return !(a <= b - 1); }
inline term operator<=(term a, term b) { return a - b <= 0; }
inline term operator<(term a, term b) { return a - b <= -1; }
inline term equal(term a, term b) { return equal(a - b, 0); }
inline term operator&&(term a, term b) { return conjoin(*a->store, {a, b}); }
inline term operator||(term a, term b) { return disjoin(*a->store, {a, b}); }
inline term implies(term a, term b) { return !(a && !b); }
inline term within(term value, interval range) { return value >= range.low && value <= range.high; }

/// The conditions whose conjunction `condition` is.
term_list conjuncts_of(term condition);

/// `condition` less the conjuncts that it shares with `given`.
term relative_to(term condition, term given);

/// Whether each conjunct of `conclusion` is one of `premise`'s, or a weaker bound on the same thing.
bool plainly_implies(term premise, term conclusion);

/// For a condition that says `p <= 0` of a polynomial, that polynomial; otherwise null.
term excess_of(term condition);

} // namespace sheath::verify
