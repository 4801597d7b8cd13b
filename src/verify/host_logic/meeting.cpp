#include "verify/host_logic/meeting.hpp"

#include "frontend/contract/marks.hpp"
#include "host/program.hpp"
#include "host/shapes.hpp"
#include "verify/host_launches.hpp"
#include "verify/trace/layout.hpp"

#include <clang/AST/Decl.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::verify::host_logic {
namespace {

launch single_item() {
  launch one;
  one.groups.fill(expression{.value = 1});
  one.items = one.groups;
  return one;
}

bool names_geometry(const ir::kernel &marked) {
  return llvm::any_of(llvm::instructions(*marked.function), [](const llvm::Instruction &each) {
    return frontend::contract::mark_of(each) == frontend::contract::mark::geometry;
  });
}

bool never_changes(const region &target) { return target.holds_argument || is_fixed_variable(target.origin); }

} // namespace

setting::setting(const ir::kernel &any) : launch(any, single_item(), assuming::nothing) {}

meeting::meeting(setting &shared, const host::program &model, const host::step &at, party &of)
    : shared_(shared), model_(model) {
  call_.before = shared.with.any_state();
  call_.after = shared.with.any_state();
  call_.with_extents = of.kernel == nullptr;
  bind(at, *of.marked);
  std::swap(shared.lent, *of.file);
  promises = contract::read_contract(shared.with, *of.marked, call_);
  std::swap(shared.lent, *of.file);
  if (!has_geometry_)
    promises.gap = {.what = "the geometry of a launch over a range"};
}

void meeting::bind(const host::step &at, const ir::kernel &marked) {
  auto [facts, sources, objects] = related_facts_of(at, marked);
  objects.resize(facts.objects.size()); // the library's own have none
  world &all = shared_.launch;
  all.unknowns = shared_.numbers.symbols_for(facts, sources);
  given = {.formula = shared_.numbers.conjunction(facts.constraints, all.unknowns), .assumes = facts.assumes};

  for (const auto [described, buffer] : llvm::zip_equal(facts.objects, objects)) {
    if (buffer == nullptr || buffer->kind != host::storage::caller)
      continue;
    term &length = shared_.lengths[buffer];
    if (!length.exists())
      length = all.terms.symbol({.name = "the length of " + buffer->name, .range = {0, power_of_two(48)}});
    described.bytes = {expression::kind::unknown, static_cast<std::int64_t>(all.unknowns.size())};
    all.unknowns.push_back(length);
  }

  const unsigned first = shared_.objects.size();
  objects.insert(objects.begin(), first, nullptr);
  llvm::append_range(shared_.objects, facts.objects);
  for (auto [formal, passed] : llvm::zip(marked.function->args(), facts.arguments)) {
    for (argument *each :
         llvm::concat<argument *const>(llvm::to_vector(llvm::make_pointer_range(passed.members)), std::array{&passed}))
      if (each->object)
        *each->object += first;
    if (formal.getType()->isPointerTy() && !formal.hasByValAttr() && !passed.object && !passed.is_null &&
        formal.getType()->getPointerAddressSpace() != ir::space::local) { // the model has lost it
      passed = {expression{}, static_cast<unsigned>(shared_.objects.size())};
      shared_.objects.emplace_back();
    }
  }
  facts.objects = shared_.objects;
  objects.resize(facts.objects.size());
  call_.arguments = all.bind(marked, facts);
  for (const auto [value, passed] : llvm::zip(call_.arguments, facts.arguments)) {
    note_object(value, passed, objects);
    for (const argument &each : passed.members)
      note_object(all.members.lookup({all.region_at(value), each.member_offset}).value, each, objects);
  }
  read_geometry(at, facts, marked);
}

void meeting::note_object(term address, const argument &passed, llvm::ArrayRef<const host::object *> objects) {
  if (passed.object && address.exists())
    objects_[shared_.launch.region_in(address)] = objects[*passed.object];
}

/// Over a range, the runtime chooses the groups. Any that cover it have the same work-items.
void meeting::read_geometry(const host::step &at, const launch &facts, const ir::kernel &marked) {
  world &all = shared_.launch;
  const bool has_groups = facts.items[0].has_value();
  has_geometry_ = has_groups || at.launch->range_dimensions == 0 || !names_geometry(marked);
  has_items = is_valid = all.terms.truth(true);
  for (unsigned axis = 0; axis < 3; ++axis) {
    term &groups = call_.groups[axis], &items = call_.items[axis];
    groups = items = all.terms.constant(1);
    if (has_groups) {
      groups = all.translate(*facts.groups[axis], all.unknowns);
      items = all.translate(*facts.items[axis], all.unknowns);
      is_valid = is_valid && groups <= host::most_groups[axis] && items <= host::most_items[axis];
    } else if (std::cmp_less(axis, at.launch->range_dimensions)) {
      groups = call_.arguments[call_.arguments.size() - 1 - axis];
    }
    has_items = has_items && groups >= 1 && items >= 1;
  }
  is_valid = is_valid && has_items && call_.items[0] * call_.items[1] * call_.items[2] <= marked.max_items;
}

const host::object *meeting::object_of(const region &target) const {
  const auto *variable = llvm::dyn_cast_if_present<llvm::GlobalVariable>(target.origin);
  if (variable == nullptr)
    return objects_.lookup(&target);
  const std::string name = llvm::demangle(variable->getName());
  const auto found = llvm::filter_to_vector(llvm::make_pointer_range(model_.objects), [&](const host::object *each) {
    return each->kind == host::storage::global && each->where != host::space::host && each->variable != nullptr &&
           each->variable->getQualifiedNameAsString() == name;
  });
  return found.size() == 1 ? found[0] : nullptr;
}

term meeting::formula_of(const contract::stated &clause, contents held) {
  return shared_.memory.bound(clause.formula, [&](const region &target, term state) -> const version * {
    if (never_changes(target))
      return nullptr;
    const bool is_after = state == call_.after;
    const host::object *buffer = object_of(target);
    if (!is_after && state != call_.before)
      return &shared_.memory.fresh(target.name, nullptr);
    const version *&known = versions_[{&target, is_after}];
    if (known == nullptr)
      known = buffer != nullptr ? &held(*buffer, is_after) : &shared_.memory.fresh(target.name, nullptr);
    return known;
  });
}

} // namespace sheath::verify::host_logic
