#include "verify/contract/reading.hpp"

#include "verify/contract/definitions.hpp"
#include "verify/contract/prover.hpp"

#include <llvm/Support/SaveAndRestore.h>

namespace sheath::verify::contract {

promises read_contract(logic &with, const ir::kernel &marked, const call &made) {
  world &launch = with.launch;
  for (const llvm::GlobalVariable &each : marked.function->getParent()->globals())
    launch.region_of(each);
  define_functions(with, marked);

  const auto id_below = [&](term count) {
    return with.variable("an id", {0, std::max<wide>(count->range.high - 1, 0)}) + 0;
  };
  identity anyone{.self = launch.first.self};
  llvm::transform(made.groups, anyone.group.begin(), id_below);
  llvm::transform(made.items, anyone.local.begin(), id_below);
  const llvm::SaveAndRestore ids(launch.first, anyone);
  const llvm::SaveAndRestore groups(launch.groups, made.groups), items(launch.items, made.items);
  const term is_valid = with.is_valid(with.own());
  const term_list variables = llvm::filter_to_vector<4>(with.own(), [](term each) { return each->kind == op::symbol; });
  launch.facts.push_back(is_valid);

  promises result;
  const auto take = [&](claim each) {
    for (const share &one : made.with_extents ? llvm::ArrayRef(each.shares) : llvm::ArrayRef<share>()) {
      const term exists = one.target->bytes.exists()
                              ? one.offset >= 0 && one.offset + one.bytes <= one.target->bytes
                              : with.fresh({.name = "whether it exists", .range = {0, 1}}, one.offset) >= 1;
      each.formula = each.formula && with.for_all(one.variables, implies(one.guard, exists));
    }
    const auto in_state = [&](term state) {
      substitution then;
      then.set(with.now, state);
      return stated{each.clause, with.for_all(variables, implies(is_valid && each.guard, then(each.formula)))};
    };
    const bool is_private = llvm::any_of(subterms(each.formula && each.guard), [&](term part) {
      const region *target = launch.region_at(part);
      return part == launch.first.self || (target != nullptr && target->space == memory::local);
    });
    const written::role is = with.contracts.clauses[each.clause].is;
    if (is != written::role::postcondition)
      result.preconditions.push_back(is_private ? stated{each.clause, with.terms.truth(false)} : in_state(made.before));
    if (is != written::role::precondition && !is_private)
      result.postconditions.push_back(in_state(made.after));
  };
  const std::size_t own_fact = launch.facts.size() - 1;
  result.gap = record(with, marked, made.arguments, {.take_clause = take, .before = made.before}).run.gap;
  launch.facts.erase(launch.facts.begin() + own_fact);
  return result;
}

bool follows(logic &with, llvm::ArrayRef<term> hypotheses, term goal) {
  history past{.written = changeable_regions(with.launch), .is_alone = true};
  statement said;
  said.guard = with.terms.truth(true);
  for (const term each : hypotheses) {
    said.formula = each;
    past.hypotheses.push_back(said);
  }
  said.position = 1;
  said.formula = goal;
  writers memory(with, past);
  return !prove(memory, said) && !with.terms.is_spoiled();
}

} // namespace sheath::verify::contract
