#include "host/conditions.hpp"

namespace sheath::host {

conditions::conditions(const program &model) : model_(model) {
  llvm::DenseMap<unsigned, unsigned> landings;
  std::vector<const step *> jumps;
  for_each_step(model.steps, [&](const step &each) {
    farthest_.push_back(0);
    if (each.kind == action::landing)
      landings[each.label] = each.index;
    else if (each.kind == action::jump)
      jumps.push_back(&each);
  });
  for (const step *jump : jumps)
    for (const step *outer = jump; outer != nullptr; outer = outer->parent)
      farthest_[outer->index] = std::max(farthest_[outer->index], landings.lookup_or(jump->label, ~0U));
}

/// Whether no run of `arm` goes on to `goal`.
bool conditions::leaves(llvm::ArrayRef<step> arm, const step &goal) const {
  if (arm.empty())
    return false;
  const step &last = arm.back();
  const auto stays_inside_or_leaves = [&](const step &each) {
    bool is_fine = true;
    for_each_step(each, [&](const step &inner) {
      is_fine &=
          inner.kind != action::jump || farthest_[inner.index] <= last.index || farthest_[inner.index] > goal.index;
    });
    return is_fine;
  };
  const bool ends = last.kind == action::stop || (last.kind == action::jump && farthest_[last.index] > goal.index) ||
                    (last.kind == action::call && leaves(last.body, goal));
  return ends && llvm::all_of(arm.drop_back(), stays_inside_or_leaves);
}

/// Goes through the steps that come before `goal`. A jump that has been seen may skip those up to `bypassed`.
void conditions::pass(llvm::ArrayRef<step> steps, const step &goal, unsigned &bypassed, way &found) const {
  for (const step &each : steps) {
    if (each.index >= goal.index || is_within(goal, each))
      return;
    const bool is_test = each.kind == action::branch && each.value != nullptr && each.index > bypassed;
    const bool first_leaves = is_test && leaves(each.body, goal);
    if (first_leaves || (is_test && leaves(each.otherwise, goal))) {
      if (!each.checks_error)
        found.conditions.push_back(first_leaves ? model_.terms->negation(each.value) : each.value);
      pass(first_leaves ? each.otherwise : each.body, goal, bypassed, found);
    } else if (each.kind == action::call && each.index > bypassed) {
      pass(each.body, goal, bypassed, found);
    } else if (farthest_[each.index] > goal.index) {
      found.is_complete = false;
      for_each_step(each, [&](const step &inner) {
        if (inner.kind == action::jump && farthest_[inner.index] <= goal.index)
          bypassed = std::max(bypassed, farthest_[inner.index]);
      });
    } else {
      bypassed = std::max(bypassed, farthest_[each.index]);
    }
  }
}

way conditions::to(const step &at, const step *outer) const {
  way found;
  for (const step *inner = &at; inner != outer && inner != nullptr; inner = inner->parent) {
    const step *around = inner->parent;
    const bool is_second_arm =
        around != nullptr && !around->otherwise.empty() && inner->index >= around->otherwise.front().index;
    unsigned bypassed = 0;
    pass(around == nullptr ? model_.steps : is_second_arm ? around->otherwise : around->body, *inner, bypassed, found);
    if (around != nullptr && around->kind == action::branch && around->value != nullptr && !around->checks_error)
      found.conditions.push_back(is_second_arm ? model_.terms->negation(around->value) : around->value);
  }
  return found;
}

} // namespace sheath::host
