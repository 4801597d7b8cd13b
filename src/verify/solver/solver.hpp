// Whether a condition can hold. Only this folder includes Z3.
#pragma once

#include "verify/term/traversal.hpp"

#include <memory>

namespace sheath::verify {

enum class answer { impossible, possible, undecided };

struct solution {
  answer is = answer::undecided;
  valuation values = valuation(); ///< if possible, for the symbols and applications of the condition
};

class z3_session;
enum class theory;

/// Work is limited by Z3's resource count, for each question and in all, so answers do not depend on the machine.
class solver {
public:
  solver();
  ~solver();

  /// Treats products and masks as unknowns with a few linear properties. This is quick, and `impossible` is certain,
  /// but it is undecided where the values that it finds do not really satisfy the condition.
  solution solve_linear(term condition);

  /// Goes on to non-linear integers and to bit-vectors.
  solution solve(term condition);

  bool refutes(term condition) { return solve(condition).is == answer::impossible; }

  /// Gives the questions from here on a whole budget, so that a hard property does not starve the next.
  void renew_budget();

private:
  solution check(term condition, theory kind, unsigned effort);

  std::unique_ptr<z3_session> session_;
  std::uint64_t limit_;
  llvm::DenseMap<term, solution> linear_answers_, exact_answers_;
};

} // namespace sheath::verify
