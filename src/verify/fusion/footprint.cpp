#include "verify/fusion/footprint.hpp"

#include "host/program.hpp"
#include "ir/builtins.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace sheath::verify {
namespace {

/// Without an `nd_range` a kernel cannot see its groups, so one item in each stands for whatever the runtime chooses.
certain_facts with_geometry(const host::step &at, const ir::kernel &kernel) {
  certain_facts known = certain_facts_of(at, kernel);
  if (at.launch->group_size[0] != nullptr)
    return known;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::int64_t count = host::constant_of(at.launch->items[axis]).value_or(0);
    known.facts.items[axis] = expression{.value = 1};
    known.facts.groups[axis] = expression{.value = count > 0 ? count : INT64_MAX};
  }
  return known;
}

/// Output, clocks and the like: what they give or show depends on when they run.
bool depends_on_time(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const llvm::Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || callee->isIntrinsic() || ir::builtin_of(instruction))
    return false;
  return callee->getName() == "printf" || (!call->doesNotAccessMemory() && call->onlyAccessesInaccessibleMemory());
}

bool is_of_sub_group(const llvm::Instruction &instruction) {
  using enum ir::builtin;
  const std::optional<ir::builtin> called = ir::builtin_of(instruction);
  return called && llvm::is_contained({lane, sub_group_barrier, shuffle, ballot}, *called);
}

const host::object *object_of(const region &target, const certain_facts &known) {
  const auto *formal = llvm::dyn_cast_if_present<llvm::Argument>(target.origin);
  if (formal == nullptr || formal->hasByValAttr())
    return nullptr;
  const std::optional<unsigned> index = known.facts.arguments[formal->getArgNo()].object;
  const host::object *found = index ? known.objects[*index] : nullptr;
  return found != nullptr && found->kind != host::storage::caller ? found : nullptr;
}

} // namespace

footprint::footprint(const host::step &at, const ir::kernel &kernel)
    : known(with_geometry(at, kernel)), launch(kernel, known.facts, assuming::nothing) {
  run_ = explore(kernel, launch, launch.bind(kernel, known.facts),
                 {.takes_annotations = false, .trusts_shared_reads = false, .exchanges_meet = true});
  uses_sub_groups = llvm::any_of(llvm::instructions(*kernel.function), is_of_sub_group);
  if (run_.gap)
    gap = run_.gap->what;
  else if (llvm::any_of(llvm::instructions(*kernel.function), depends_on_time))
    gap = "output, or a value that depends on when it runs";

  for (const access &each : run_.accesses) {
    if (each.target->space != memory::global && each.target->space != memory::anywhere)
      continue;
    const llvm::ArrayRef<fact> facts = llvm::ArrayRef(run_.facts).take_front(each.facts);
    touches.push_back({.object = object_of(*each.target, known),
                       .offset = each.offset,
                       .bytes = each.bytes,
                       .length = each.target->bytes,
                       .guard = each.guard,
                       .context = context_of(launch, facts, {each.guard, each.offset, each.bytes}),
                       .reads = each.kind != use::write,
                       .writes = each.writes(),
                       .is_atomic = each.is_atomic(),
                       .is_in_loop = !each.counters.empty()});
  }
  if (launch.terms.is_spoiled())
    gap = "arithmetic on numbers this large";
}

bool footprint::may_stray() const {
  return !gap.empty() || llvm::any_of(touches, [](const touch &each) { return each.object == nullptr; });
}

bool footprint::meets_in_full() {
  identity neighbour = launch.second;
  neighbour.group = launch.first.group;
  substitution in_neighbour;
  rename(in_neighbour, launch.first, neighbour);
  const auto sub_group = [&](const identity &item) { return quotient(launch.linear_id(item), abi::sub_group_size); };
  const term exists = in_neighbour(conjoin(launch.terms, launch.facts));

  const auto is_full = [&](const meeting &each) {
    const term together =
        each.mask.exists() ? equal(sub_group(launch.first), sub_group(neighbour)) : launch.terms.truth(true);
    const term context = context_of(launch, llvm::ArrayRef(run_.facts).take_front(each.facts), {each.guard});
    return launch.oracle.refutes(each.guard && !in_neighbour(each.guard) && together && exists && context);
  };
  return llvm::all_of(run_.meetings, is_full) && !launch.terms.is_spoiled();
}

} // namespace sheath::verify
