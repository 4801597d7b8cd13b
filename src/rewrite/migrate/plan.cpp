#include "rewrite/migrate/plan.hpp"

#include <llvm/Support/FormatVariadic.h>

namespace sheath::rewrite::migrate {
namespace {

/// Whether `into` grew.
bool inherit(function &into, const function &from) {
  const auto size = [&] { return std::tuple(into.needs_item, into.needs_warps, into.storages.size()); };
  const auto before = size();
  into.needs_item |= from.needs_item;
  into.needs_warps |= from.needs_warps;
  into.storages.insert(from.storages.begin(), from.storages.end());
  return size() != before;
}

std::uint64_t part_size(const storage &local) {
  return local.held_together.empty() ? std::max(local.size, local.alignment)
                                     : llvm::alignTo(local.size, local.alignment);
}

/// Gives each instance the first part of the memory that none of those held with it has.
std::map<std::string, unsigned> parts_of(const storage &local) {
  std::map<std::string, std::set<std::string>> rivals;
  for (const std::set<std::string> &group : local.held_together)
    for (const std::string &each : group)
      rivals[each].insert(group.begin(), group.end());
  std::map<std::string, unsigned> parts;
  for (const auto &[condition, others] : rivals) {
    unsigned part = 0;
    while (llvm::any_of(parts, [&](const auto &each) { return each.second == part && others.contains(each.first); }))
      ++part;
    parts[condition] = part;
  }
  return parts;
}

unsigned last_part(const storage &local) {
  unsigned last = 0;
  for (const auto &[condition, part] : parts_of(local))
    last = std::max(last, part);
  return last;
}

} // namespace

plan::plan(facts gathered) : known(std::move(gathered)), item(fresh("item")), handler(fresh("handler")) {
  merge_functions();
  propagate();
  for (auto &[key, each] : merged_)
    if (each.needs_item && !each.is_kernel &&
        (each.runs_on_host || (each.storages.empty() && !each.unless_plain.empty())))
      let_ask_for_item(each);
  name_storages();
  for (const auto &[key, each] : merged_) {
    if (!arguments(each).empty())
      known.obstacles.insert(each.unless_plain.begin(), each.unless_plain.end());
  }
  for (const auto &[close, made] : known.calls)
    for (const std::string &key :
         made.on_host &&made.is_resolved ? needs(made.callee).storages : std::set<std::string>()) {
      if (storage_of(key).reference.empty() || made.on_device)
        known.obstacles[close] = "this function needs __shared__ or device variables, but the host calls it; give the "
                                 "host one of its own";
      if (made.on_device)
        known.in_macros.insert(close);
    }
  for (const auto &[open, declared] : known.declarations)
    for (const std::string &key : needs(declared).storages)
      if (const storage &used = storage_of(key);
          needs(declared).crosses_files && !used.is_extern && used.where >= storage::kind::global)
        known.obstacles[open] = "this function is called from another file, which cannot reach its variable '" +
                                used.name + "'; declare that extern in a header";
}

void plan::merge_functions() {
  for (const auto &[key, each] : known.functions) {
    function &all = merged_[known.leader(key)];
    inherit(all, each);
    all.name = all.name.empty() ? each.name : all.name;
    all.is_kernel |= each.is_kernel;
    all.runs_on_host |= each.runs_on_host;
    all.crosses_files |= each.crosses_files;
    all.callees.insert(each.callees.begin(), each.callees.end());
    all.local_references.insert(each.local_references.begin(), each.local_references.end());
    all.unless_plain.insert(each.unless_plain.begin(), each.unless_plain.end());
    all.needs_item |= all.is_kernel;
    std::erase_if(all.storages, [&](const std::string &used) { return !known.storages.contains(used); });
  }
}

void plan::propagate() {
  std::map<const function *, std::vector<function *>> callers;
  std::vector<const function *> pending;
  for (auto &[key, each] : merged_) {
    pending.push_back(&each);
    for (const std::string &callee : each.callees)
      callers[&needs(callee)].push_back(&each);
  }
  while (!pending.empty()) {
    const function *callee = pending.back();
    pending.pop_back();
    for (function *caller : callers[callee])
      if (caller != callee && inherit(*caller, *callee))
        pending.push_back(caller);
  }
}

void plan::let_ask_for_item(function &without_parameters) {
  if (std::exchange(without_parameters.asks_for_item, true))
    return;
  known.asks_for_item = true;
  // Its lambdas have no parameter to capture either.
  for (const auto &[close, lambda] : known.lambdas)
    if (without_parameters.callees.contains(lambda))
      let_ask_for_item(merged_.at(known.leader(lambda)));
}

void plan::name_storages() {
  std::map<std::string, unsigned> namesakes;
  for (const auto &[key, each] : known.storages)
    namesakes[each.name] += each.reference.empty() ? 0 : 1;
  for (const auto &[key, each] : known.storages) {
    storage_names &names = storage_names_[key];
    names.buffer = fresh(each.name + (each.where >= storage::kind::global ? "_device" : "_memory"));
    // A variable at namespace scope is hidden by a parameter of its name, where that hides nothing else.
    if (each.reference.empty())
      names.parameter = names.buffer;
    else if (namesakes[each.name] == 1 && !known.declared_names.contains(each.name))
      names.parameter = each.name;
    else
      names.parameter = fresh(each.name + "_global");
  }
}

const function &plan::needs(const std::string &key) const { return merged_.at(known.leader(key)); }

std::string plan::fresh(const std::string &wanted) {
  std::string name = wanted;
  for (unsigned count = 2; !known.words.insert(name).second; ++count)
    name = wanted + "_" + std::to_string(count);
  return name;
}

std::vector<std::string> plan::parameters(const function &of) const {
  std::vector<std::string> all;
  if (of.needs_item && !of.asks_for_item)
    all.push_back("const sycl::nd_item<3> &" + item);
  for (const std::string &key : of.storages) {
    const storage &each = storage_of(key);
    const std::string &name = names_of(key).parameter;
    if (const auto [before, after] = llvm::StringRef(each.reference).split('@'); !before.empty())
      all.push_back(before.str() + name + after.str());
    else
      all.push_back(local_type(each) + " &" + name);
  }
  return all;
}

std::vector<std::string> plan::arguments(const function &of) const {
  std::vector<std::string> all;
  if (of.needs_item && !of.asks_for_item)
    all.push_back(item);
  for (const std::string &key : of.storages)
    all.push_back(names_of(key).parameter);
  return all;
}

std::vector<std::string> plan::host_arguments(const function &of) const {
  std::vector<std::string> all;
  for (const std::string &key : of.storages) {
    const storage &each = storage_of(key);
    all.push_back(each.where == storage::kind::managed ? "*::" + each.scope + names_of(key).buffer + ".ptr"
                                                       : "::" + each.scope + name_of_instance(each));
  }
  return all;
}

std::string name_of_instance(const storage &variable) {
  return variable.name + (variable.arguments.empty() ? "" : "<" + variable.arguments + ">");
}

std::string local_type(const storage &local) {
  if (local.where == storage::kind::dynamic)
    return "sheath::dynamic_bytes";
  const std::uint64_t parts = 1 + last_part(local);
  return llvm::formatv("sheath::local_bytes<{0}, {1}>", parts * part_size(local), local.alignment);
}

std::string part_selector(const storage &local) {
  std::string choice;
  for (const auto &[condition, part] : parts_of(local))
    if (part != 0)
      choice += llvm::formatv("{0} ? {1} : ", condition, part);
  return choice.empty() ? "" : llvm::formatv(".part<{0}>({1}0)", part_size(local), choice).str();
}

} // namespace sheath::rewrite::migrate
