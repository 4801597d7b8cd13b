#include "verify/guards/doubt.hpp"

#include <llvm/ADT/SetVector.h>

namespace sheath::verify {
namespace {

using term_set = llvm::SmallSetVector<term, 16>;

/// The subterms that vary within a launch. The arguments of a value from memory only tell it from others.
term_set varying_parts(term root) {
  term_set parts;
  if (!root->is_of_launch())
    parts.insert(root);
  for (std::size_t next = 0; next < parts.size(); ++next)
    if (const term part = parts[next]; part->kind != op::apply)
      for (const term operand : part->operands)
        if (!operand->is_of_launch())
          parts.insert(operand);
  return parts;
}

doubt doubt_from(term test, const term_set &of_index) {
  const term_set parts = varying_parts(test);
  if (llvm::none_of(parts, [&](term part) { return part->kind == op::symbol && of_index.contains(part); }))
    return doubt::none;
  if (test->is_opaque)
    return doubt::memory;
  const auto is_followed = [&](term part) {
    return of_index.contains(part) || part->kind <= op::symbol || (part->is_condition() && part->kind != op::all);
  };
  return llvm::all_of(parts, is_followed) ? doubt::none : doubt::arithmetic;
}

} // namespace

doubt doubt_about(const access &made) {
  const term end = made.offset + made.bytes;
  const term_set of_index = varying_parts(end);
  const auto is_irregular = [](term part) {
    return part->kind == op::bit_and || (part->kind == op::modulo && !part->operands[1]->is_constant());
  };
  doubt worst = llvm::any_of(of_index, is_irregular) ? doubt::arithmetic : doubt::none;
  if (end->is_opaque)
    worst = doubt::memory;
  for (const term test : conjuncts_of(made.guard))
    worst = std::max(worst, doubt_from(test, of_index));
  return worst;
}

} // namespace sheath::verify
