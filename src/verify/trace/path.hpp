// What is known at the instruction that is being run.
#pragma once

#include "verify/term/estimator.hpp"
#include "verify/trace/trace.hpp"

namespace sheath::verify {

/// The term for a machine word may differ from its value by a multiple of 2 to the power of its width. Sums and
/// products keep that so, at no cost; wrap-around is settled only when something reads the word as a number.
class path {
public:
  explicit path(world &of) : launch(of), guard(of.terms.truth(true)) {}

  estimator &known();

  /// Adds a fact that holds under the current guard.
  void establish(term claim, term owner = {});
  /// Forgets all but the first `count` facts.
  void keep_facts(std::size_t count);

  /// Whether `value` lies in `range`, if need be by assuming that the launch's sizes are not enormous.
  bool fits(term value, interval range);

  /// The number that a word stands for.
  term number(term word, unsigned bits, bool is_signed);

  /// A value about which nothing is known.
  term arbitrary(interval range, std::string name = "?");
  /// The result of an operation that is not modelled, but gives equal results for equal arguments.
  term pure(llvm::StringRef name, llvm::ArrayRef<term> arguments, interval range);

  /// Notes that an operation would be linear if this operand were constant, which speaks for unrolling.
  void note_nonlinear(term operand) { newest_nonlinear = std::max(newest_nonlinear, operand->newest); }

  world &launch;
  term guard;
  std::vector<fact> facts{};
  term_list counters{};
  term_list variables{}; ///< that the quantifiers of a contract bind here
  unsigned newest_nonlinear = 0;

private:
  bool stays_below(term value, wide limit, term_list &needed);

  std::optional<estimator> known_;
  std::tuple<term, std::size_t, std::size_t> known_for_;
  llvm::DenseMap<std::pair<term, int>, term> numbers_; ///< valid as long as `known_` is
};

} // namespace sheath::verify
