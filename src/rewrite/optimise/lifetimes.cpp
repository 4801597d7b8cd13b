#include "rewrite/optimise/lifetimes.hpp"

namespace sheath::rewrite::optimise {

std::optional<lifetime> lifetime_of(const survey &program, const step &allocation) {
  lifetime life{allocation.to.start.only()->base, &allocation};
  for (const step *each : program.steps())
    if (each->kind == action::release && host::may_touch(each->to, *life.memory))
      life.releases.push_back(each);
  if (life.releases.empty() || life.releases.back()->index < allocation.index)
    return std::nullopt;

  const step *scope = allocation.parent;
  while (scope != nullptr && !host::is_within(*life.releases.back(), *scope))
    scope = scope->parent;
  const step *loop = host::loop_around(allocation);
  if (scope == nullptr || (loop != nullptr && !host::is_within(*scope, *loop)))
    return std::nullopt;
  // Steps with no syntax stand for the caller, who may free the memory at any time or never.
  const bool is_callers = scope->kind != action::call && scope->node == nullptr;
  const bool lasts_for_main = scope->kind == action::call && scope->callee->isMain();
  if (is_callers || lasts_for_main)
    return std::nullopt;
  return life;
}

std::vector<std::vector<lifetime>> slots_for(const survey &program, llvm::ArrayRef<const step *> allocations) {
  std::vector<std::vector<lifetime>> slots;
  for (const step *made : allocations) {
    const lifetime life = *lifetime_of(program, *made);
    const auto fits = llvm::find_if(slots, [&](const std::vector<lifetime> &slot) {
      return host::constant_of(slot.front().allocation->to.size) == host::constant_of(made->to.size) &&
             llvm::none_of(slot, [&](const lifetime &other) { return other.overlaps(life); });
    });
    (fits == slots.end() ? slots.emplace_back() : *fits).push_back(life);
  }
  return slots;
}

} // namespace sheath::rewrite::optimise
