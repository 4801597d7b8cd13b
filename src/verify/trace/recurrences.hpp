// What the values that a loop carries are in any iteration, from how one iteration changes them.
#pragma once

#include "verify/trace/path.hpp"

namespace sheath::verify {

/// A scalar that passes from one iteration to the next.
struct carried_value {
  enum class role { integer, pointer, clock };

  role is = role::integer;
  std::string name{};
  unsigned bits = 64;
  bool is_signed = true;
  bool is_tested = false; ///< it decides when the loop ends
  bool feeds_address = false;
  bool guessed_not_negative = false;
  term initial{};

  term symbol{}; ///< its value at the start of the iteration that is probed
  term next{};   ///< its value at the end, in terms of the symbols

  term value{};          ///< in the iteration that the counter names
  bool is_exact = false; ///< `value` is a closed form
  term unknown{};        ///< if not, the application of an uninterpreted function that it is made of

  interval range() const;
  /// The number that `initial` or `next` stands for.
  term as_number(term word) const;
};

class recurrences {
public:
  recurrences(path &at, std::vector<carried_value> carried);

  /// New symbols for a probe.
  term_list begin_probe();

  /// Takes what a probe found, with the path still at its end. Returns false if a guess was wrong, so that the loop
  /// must be probed again.
  bool end_probe(term again, llvm::ArrayRef<term> next);

  /// Finds closed forms. `is_address` tells the symbols that stand for pointers.
  void solve(llvm::function_ref<bool(term)> is_address);

  /// The most times that the loop's header runs, if unrolling would pay and that is at most `limit`.
  std::optional<unsigned> unrolled_count(unsigned limit, bool has_nonlinear_use);

  /// Bounds the counter, and guesses and checks invariants; `thoroughly` with the solver.
  void find_invariants(bool thoroughly, bool is_tested_last);

  /// Adds that a value whose step has bounds stays within those bounds times the counter. It follows `find_invariants`.
  void bound_sums();

  /// The value of the counter when the loop is left through `exits`.
  term last_iteration(llvm::ArrayRef<term> exits) const;

  const term entry;   ///< the guard of the loop
  const term counter; ///< 0 in the first iteration
  std::vector<carried_value> values;
  term_list invariants{};
  term
      is_reached{}; ///< follows from the iteration's being reached; weaker than the truth, and larger than the invariants

private:
  bool is_invariant(term value) const { return value->newest < counter->id; }
  term_list known_at_entry() const;
  term normalised(const carried_value &of, term word);
  term step_of(const carried_value &of) const;
  void bound_by_inequality();
  void solve_affine(carried_value &of);
  void solve_periodic();
  void solve_delayed(carried_value &of);
  term_list inputs_of(llvm::ArrayRef<term> roots) const;
  term_list guesses() const;
  void keep_provable(term_list &guesses, substitution &then, term context, bool is_step);
  substitution closed_forms() const;

  path &at_;
  std::size_t first_fact_; ///< those from here on come from the probe
  term again_;             ///< the condition for another iteration, in terms of the symbols
  term_list proved_;       ///< invariants, in terms of the symbols
};

} // namespace sheath::verify
