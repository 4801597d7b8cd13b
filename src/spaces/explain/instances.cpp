#include "spaces/explain/instances.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::spaces {
namespace {

/// Further instances of a function are merged into its last.
constexpr std::size_t most_instances = 64;

constexpr row anywhere{all_spaces, true};

ground_type unknown_at(const llvm::Use *site) {
  ground_type made{anywhere, true};
  for (const space each : every_space)
    made.witnesses[each] = {site};
  return made;
}

ground_type ground_of(const target &each, const instance &within) {
  const object &named = within.types->held[each.object];
  if (each.object == object_id::number || each.object == object_id::unknown) {
    ground_type found = unknown_at(each.site);
    found.is_address = each.object == object_id::unknown;
    return found;
  }
  if (named.is_row_variable()) {
    const ground_type given = within.is_called ? within.bound[static_cast<unsigned>(each.object)] : ground_type{};
    if (each.part == role::addend)
      return given.is_address ? unknown_at(each.site) : ground_type{};
    return each.part == role::base && given.spaces == row{0, true} ? unknown_at(each.site) : given;
  }
  ground_type found{.spaces = named.spaces, .is_address = each.object >= object_id::buffer};
  if (each.object == object_id::foreign)
    found.spaces |= within.escaped;
  for (const space where : every_space)
    if ((named.spaces.spaces & where) != 0)
      found.witnesses[where] = {each.site, named.origin};
  if (named.what == object::kind::table)
    found.constant_table = {each.site, named.origin};
  return found;
}

class walker {
public:
  explicit walker(inference &known) : known_(known) {}

  instance_table found;

  void add(instance made) {
    std::vector<instance> &others = found[&made.types->function];
    const auto is_same = [&](const instance &other) {
      return other.types == made.types && other.bound == made.bound && other.escaped == made.escaped;
    };
    if (llvm::any_of(others, is_same))
      return;
    if (others.size() < most_instances || others.back().types != made.types) {
      others.push_back(made);
    } else {
      for (auto [ours, theirs] : llvm::zip_equal(made.bound, others.back().bound))
        ours.add(theirs);
      made.escaped |= others.back().escaped;
      if (is_same(others.back()))
        return;
      others.back() = made;
    }
    pending_.insert({&made.types->function, others.size() - 1});
  }

  /// For a function whose calls cannot be followed.
  void add_for_any_spaces(const llvm::Function &function) {
    typing &types = known_.of_function(function);
    add({&types, std::vector(llvm::size(types.held.ids()), unknown_at(nullptr)), anywhere});
  }

  void follow_calls() {
    while (!pending_.empty())
      for (const auto [function, index] : pending_.takeVector())
        follow_calls(instance(found[function][index]));
  }

private:
  void follow_calls(const instance &caller) {
    for (const llvm::Instruction &each : llvm::instructions(caller.types->function)) {
      const auto *call = llvm::dyn_cast<llvm::CallBase>(&each);
      const llvm::Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee == nullptr || callee->isDeclaration() || (callee == each.getFunction() && !caller.types->is_kernel))
        continue;
      const auto arguments = caller.types->calls.find(call);
      if (arguments == caller.types->calls.end()) {
        add_for_any_spaces(*callee);
        continue;
      }
      instance made{.types = &known_.of_function(*callee), .escaped = caller.escaped};
      for (const auto [id, given] : llvm::zip_equal(made.types->held.ids(), arguments->second))
        made.bound.push_back(made.types->held[id].is_row_variable() ? caller.ground(given) : ground_type{});
      add(std::move(made));
    }
  }

  inference &known_;
  llvm::SetVector<std::pair<const llvm::Function *, std::size_t>> pending_;
};

} // namespace

void ground_type::add(const ground_type &other) {
  spaces |= other.spaces;
  is_unknown |= other.is_unknown;
  is_address |= other.is_address;
  witnesses.insert(other.witnesses.begin(), other.witnesses.end());
  constant_table = constant_table.exists() ? constant_table : other.constant_table;
}

bool ground_type::operator==(const ground_type &other) const {
  return spaces == other.spaces && is_unknown == other.is_unknown && is_address == other.is_address &&
         constant_table.variable == other.constant_table.variable;
}

ground_type instance::ground(const type &open) const {
  ground_type all;
  for (const target &each : open) {
    ground_type one = ground_of(each, *this);
    one.spaces = narrowed(one.spaces, each, each.object != object_id::foreign);
    one.is_unknown &= one.spaces.is_variant();
    std::erase_if(one.witnesses, [&](const auto &example) { return (one.spaces.spaces & example.first) == 0; });
    if (one.constant_table.exists() && (space_of(*one.constant_table.variable) & each.within) == 0)
      one.constant_table = {};
    all.add(one);
  }
  return all;
}

instance_table instances_of(const ir::program &program, inference &known) {
  walker calls(known);
  for (const ir::kernel &each : program.kernels) {
    typing &types = known.of_kernel(*each.function);
    calls.add({.types = &types, .escaped = types.held.escaped()});
  }
  for (const llvm::Function &each : *program.module)
    if (!each.isDeclaration() && !each.hasKernelCallingConv() &&
        each.hasAddressTaken(nullptr, false, true, /*IgnoreLLVMUsed=*/true))
      calls.add_for_any_spaces(each);
  calls.follow_calls();
  for (const llvm::Function &each : *program.module)
    if (!each.isDeclaration() && !calls.found.contains(&each))
      calls.found[&each].push_back({.types = &known.of_function(each), .is_called = false});
  return std::move(calls.found);
}

} // namespace sheath::spaces
