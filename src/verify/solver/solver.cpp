#include "verify/solver/solver.hpp"

#include "verify/effort.hpp"
#include "verify/solver/lemmas.hpp"
#include "verify/solver/session.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

// Branching on integers either ends soon or goes on for long, and bit-vectors then often do better.
constexpr unsigned quick_effort = 20'000;
constexpr unsigned linear_effort = 300'000;
constexpr unsigned nonlinear_effort = 40'000;
constexpr unsigned bit_vector_effort = 1'000'000;
constexpr std::uint64_t budget = 5'000'000;
constexpr unsigned effort_of_asking = 2'000;

bool has(const subterms &parts, op kind) {
  return llvm::any_of(parts, [&](term part) { return part->kind == kind; });
}

bool is_nonlinear(term part) {
  return part->kind == op::product || part->kind == op::bit_and ||
         ((part->kind == op::quotient || part->kind == op::modulo) && !part->operands[1]->is_constant());
}

} // namespace

solver::solver() : limit_(budget) {}
solver::~solver() = default;

void solver::renew_budget() { limit_ = (session_ ? session_->spent() : 0) + budget; }

solution solver::check(term condition, theory kind, unsigned effort) {
  if (!session_)
    session_ = std::make_unique<z3_session>();
  const std::uint64_t before = session_->spent();
  if (before > limit_ || is_out_of_effort())
    return {};
  solution found = session_->check(condition, kind == theory::bit_vector ? std::vector<term>() : lemmas_for(condition),
                                   kind, effort);
  spend_effort(session_->spent() - before + effort_of_asking);
  if (found.is == answer::possible && evaluate(condition, found.values) == 0)
    found.is = answer::undecided;
  return found;
}

solution solver::solve_linear(term condition) {
  if (condition->is_false() || condition->is_true())
    return {condition->is_true() ? answer::possible : answer::impossible};
  if (const auto known = linear_answers_.find(condition); known != linear_answers_.end())
    return known->second;
  return linear_answers_[condition] = check(condition, theory::linear, quick_effort);
}

solution solver::solve(term condition) {
  solution found = solve_linear(condition);
  if (found.is != answer::undecided)
    return found;
  if (const auto known = exact_answers_.find(condition); known != exact_answers_.end())
    return known->second;
  const bool ran_out = found.values.empty();
  const subterms parts(condition);
  if (!ran_out && llvm::any_of(parts, is_nonlinear) && !has(parts, op::bit_and))
    found = check(condition, theory::nonlinear, nonlinear_effort);
  if (found.is == answer::undecided)
    found = check(condition, theory::bit_vector, bit_vector_effort);
  if (found.is == answer::undecided && ran_out)
    found = check(condition, theory::linear, linear_effort);
  return exact_answers_[condition] = std::move(found);
}

} // namespace sheath::verify
