#include "verify/check/inquiry.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {

void conclusion::add(report::finding found) {
  is = std::max(is, found.level == report::severity::violated ? verdict::violated : verdict::unknown);
  const auto is_same = [&](const report::finding &old) {
    return old.rule == found.rule && old.level == found.level && old.where == found.where;
  };
  if (llvm::none_of(findings, is_same))
    findings.push_back(std::move(found));
}

term premise_of(world &launch, const trace &run, const moment &when, llvm::ArrayRef<term> subjects) {
  term_list mentioned(subjects);
  mentioned.push_back(when.guard);
  mentioned.append(when.counters);
  return when.guard && context_of(launch, llvm::ArrayRef(run.facts).take_front(when.facts), mentioned);
}

pairing::pairing(world &launch, relation how) : kind(how), other(launch.second), last_id_(launch.second.self->id) {
  if (kind == relation::same_group || kind == relation::same_iteration) {
    other.group = launch.first.group;
    identity stranger = launch.second;
    stranger.group = launch.first.group;
    rename(mine_, launch.second, stranger);
  }
  rename(theirs_, launch.first, other);
  rename(theirs_, launch.second, launch.first);
  term_list differences;
  for (unsigned axis = 0; axis < 3; ++axis)
    differences.push_back(kind == relation::other_group ? !equal(launch.first.group[axis], other.group[axis])
                                                        : !equal(launch.first.local[axis], other.local[axis]));
  is_pair = kind == relation::across_grid ? launch.terms.truth(true) : disjoin(launch.terms, differences);
  shares_sub_group = kind == relation::other_group
                         ? launch.terms.truth(false)
                         : equal(quotient(launch.linear_id(launch.first), abi::sub_group_size),
                                 quotient(launch.linear_id(other), abi::sub_group_size));
}

term pairing::theirs(term value) {
  const std::size_t old = seen_.size();
  seen_.add(value);
  for (const term part : llvm::drop_begin(seen_, old)) {
    if (kind >= relation::same_iteration || part->kind != op::symbol || part->varies == variation::none ||
        part->id <= last_id_)
      continue;
    declaration copy = part->store->declaration_of(part);
    copy.name += '\'';
    copy.range = part->range;
    theirs_.set(part, part->store->symbol(std::move(copy)));
  }
  return theirs_(value);
}

std::string element_text(const region &target, term offset) {
  if (target.space == memory::anywhere)
    return target.name;
  const auto *variable = llvm::dyn_cast_if_present<llvm::GlobalVariable>(target.origin);
  if (variable != nullptr && variable->getValueType()->isSingleValueType() && offset->range == interval{0, 0})
    return target.name;
  const term index = quotient(offset, target.element_size);
  if (modulo(offset, target.element_size)->is_constant())
    return target.name + '[' + to_string(index) + ']';
  return "byte " + to_string(offset) + " of " + target.name;
}

std::string brief_element_text(const region &target, term offset) {
  constexpr std::size_t longest = 160;
  const std::string text = element_text(target, offset);
  return text.size() <= longest ? text : target.name + "[...]";
}

} // namespace sheath::verify
