#include "verify/solver/solver.hpp"

#include "verify/solver/lemmas.hpp"
#include "verify/solver/session.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

bool has(const subterms &parts, op kind) {
  return llvm::any_of(parts, [&](term part) { return part->kind == kind; });
}

bool is_nonlinear(term part) {
  return part->kind == op::product || part->kind == op::bit_and ||
         ((part->kind == op::quotient || part->kind == op::modulo) && !part->operands[1]->is_constant());
}

} // namespace

solver::solver() = default;
solver::~solver() = default;

solution solver::solve_linear(term condition) {
  if (condition->is_false() || condition->is_true())
    return {condition->is_true() ? answer::possible : answer::impossible};
  if (const auto known = linear_answers_.find(condition); known != linear_answers_.end())
    return known->second;
  if (!session_)
    session_ = std::make_unique<z3_session>();
  solution found = session_->check(condition, lemmas_for(condition), theory::linear);
  if (found.is == answer::possible && evaluate(condition, found.values) == 0)
    found.is = answer::undecided;
  return linear_answers_[condition] = std::move(found);
}

solution solver::solve(term condition) {
  solution found = solve_linear(condition);
  if (found.is != answer::undecided)
    return found;
  if (const auto known = exact_answers_.find(condition); known != exact_answers_.end())
    return known->second;
  const subterms parts(condition);
  if (llvm::any_of(parts, is_nonlinear) && !has(parts, op::bit_and))
    found = session_->check(condition, lemmas_for(condition), theory::nonlinear);
  if (found.is == answer::undecided)
    found = session_->check(condition, {}, theory::bit_vector);
  return exact_answers_[condition] = std::move(found);
}

} // namespace sheath::verify
