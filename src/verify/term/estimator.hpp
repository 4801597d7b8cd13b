// Bounds on a term from known inequalities, without the solver.
#pragma once

#include "verify/term/traversal.hpp"

#include <optional>

namespace sheath::verify {

/// Eliminates one atom after another, as Fourier and Motzkin do, for a fixed number of steps. What it says is true
/// wherever the known conditions hold, but it may miss a better bound.
class estimator {
public:
  explicit estimator(llvm::ArrayRef<term> known);

  interval range(term value);
  bool is_at_most(term value, wide limit);
  bool is_at_least(term value, wide limit) { return is_at_most(-value, -limit); }
  bool proves(term condition);

  /// How to choose among bounds that are all true.
  struct preference {
    valuation typical;        ///< the least bound for these values wins
    wide widest_loaded_index; ///< the range of its type does not count as a bound on a wider value from memory
    bool seeks_excluded_ends; ///< whether to spend steps on seeing that `i != n` leaves `i < n`
  };

  /// Expressions of the launch alone, the largest of which `value` never exceeds.
  std::optional<term_list> launch_bounds(term value, const preference &preferred = usual);

private:
  static const preference usual;

  /// Something whose floor, after division by `divisor`, is at least the term that it replaces.
  struct step {
    term value;
    wide divisor = 1;
    term used{}; ///< the inequality that gave it, if any
  };

  void learn(term condition);
  void settle_choices(term inequality);
  wide score(llvm::ArrayRef<term> bounds) const;
  term_list inequalities_on(term atom);
  bool is_constrained(term atom) const;
  std::optional<step> apply(term value, term atom, term factor, term inequality);
  llvm::SmallVector<step, 4> steps_from(term value, term atom, bool may_use_range);
  int sign_of(term value);
  wide upper(term value, wide goal);
  std::optional<term_list> symbolic_upper(term value);
  std::optional<term_list> symbolic_cases(term condition, term if_true, term if_false);

  /// Runs `work` with `condition` known as well.
  template <typename Work>
  auto given(term condition, Work work);

  term_list conditions_;
  term_list inequalities_; ///< each is at most zero
  term_list in_use_;
  const preference *preferred_ = &usual;
  int fuel_ = 0;
};

} // namespace sheath::verify
