// A Z3 context, and the translations of terms into it.
#pragma once

#include "verify/solver/solver.hpp"

#include <z3.h>

namespace sheath::verify {

enum class theory { linear, nonlinear, bit_vector };

/// A condition in Z3's language.
struct translation {
  llvm::DenseMap<term, Z3_ast> values;
  std::vector<Z3_ast> side_conditions{};
};

/// In the linear theory each product is a variable. In both, a mask is one.
translation to_integers(Z3_context context, const subterms &parts, theory kind);

/// Each term gets as many bits as its range needs, so nothing wraps. It fails if the circuit would be too large.
std::optional<translation> to_bit_vectors(Z3_context context, const subterms &parts);

/// The translation of `all` and `negation`, which is the same in each theory.
Z3_ast connective(Z3_context context, term part, llvm::ArrayRef<Z3_ast> operands);

class z3_session {
public:
  z3_session();
  z3_session(const z3_session &) = delete;
  z3_session &operator=(const z3_session &) = delete;
  ~z3_session();

  /// `effort` is in units of Z3's resource count.
  solution check(term condition, llvm::ArrayRef<term> lemmas, theory kind, unsigned effort);

  std::uint64_t spent() const { return spent_; }

private:
  Z3_solver make_solver(theory kind, unsigned effort);
  valuation read_model(Z3_solver engine, const subterms &parts, const translation &translated);
  void account(Z3_solver engine);

  Z3_context context_;
  std::uint64_t spent_ = 0;
};

} // namespace sheath::verify
