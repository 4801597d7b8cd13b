#include "verify/explain.hpp"

#include "ir/builtins.hpp"
#include "verify/term/estimator.hpp"
#include "verify/trace/names.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::verify {
namespace {

constexpr std::size_t most_lines = 200;

std::string permission_text(const subject &on, const access &each) {
  constexpr const char *verbs[] = {"read   ", "write  ", "atomic ", "atomic "}; // in the order of `use`
  std::string text = verbs[static_cast<int>(each.kind)] + element_text(*each.target, each.offset);
  if (!each.bytes->is_constant() || each.bytes->value != each.target->element_size)
    text += ", " + to_string(each.bytes) + " bytes";
  if (!each.counters.empty())
    text += " for each " +
            llvm::join(llvm::map_range(each.counters, [](term counter) { return to_string(counter); }), ", ") + " >= 0";
  if (!each.guard->is_true())
    text += " where " + to_string(each.guard);
  return text + "  (line " + std::to_string(place_of(each.at, on.kernel).line) + ')';
}

std::string length_text(const region &target, llvm::ArrayRef<term> lengths) {
  const bool is_whole =
      llvm::all_of(lengths, [&](term bytes) { return modulo(bytes, target.element_size)->is_constant(); });
  const wide unit = is_whole ? target.element_size : 1;
  const std::string text = llvm::join(
      llvm::map_range(lengths, [&](term bytes) { return to_string(quotient(bytes + (unit - 1), unit)); }), ", ");
  return target.name + " has at least " + (lengths.size() > 1 ? "max(" + text + ')' : text) +
         (unit == target.element_size ? (text == "1" ? " element" : " elements") : " bytes");
}

} // namespace

std::string explain_permissions(const subject &on, const trace &run) {
  llvm::MapVector<term, llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>> phases;
  std::size_t lines = 0;
  for (const access &each : run.accesses) {
    if (each.target->space == memory::own)
      continue;
    if (lines++ < most_lines)
      phases[each.phase[each.target->space == memory::local ? local_clock : global_clock]].insert(
          permission_text(on, each));
  }
  std::string text;
  for (const auto &[phase, permissions] : phases) {
    text += "phase " + to_string(phase) + ":\n";
    for (const std::string &line : permissions)
      text += "  " + line + '\n';
  }
  if (lines > most_lines)
    text += "and " + std::to_string(lines - most_lines) + " more\n";
  return text;
}

std::vector<std::string> list_assumptions(const subject &on, const trace &run, const bounds_conclusion &bounds) {
  world &launch = on.launch;
  std::vector<std::string> texts;
  texts.reserve(run.annotations.size());
  for (const annotation &each : run.annotations)
    texts.push_back((each.is_precondition ? "__requires(" : "__assume(") +
                    ir::text_of(llvm::cast<llvm::CallBase>(*each.at)).str() + ')');

  llvm::SetVector<const region *> shared;
  bool is_written = false;
  for (const access &each : run.accesses) {
    if (each.target->space == memory::global || each.target->is_assumed_separate) {
      shared.insert(each.target);
      is_written |= each.writes();
    }
  }
  if (is_written && shared.size() > 1 &&
      llvm::any_of(shared, [](const region *each) { return each->is_assumed_separate; }))
    texts.push_back(llvm::join(llvm::map_range(shared, [](const region *each) { return each->name; }), ", ") +
                    " do not overlap");

  for (const auto &[pointer, name] : launch.nullable) {
    const region *target = launch.region_in(pointer);
    const term is_set = !equal(pointer, 0);
    if (target->bytes.exists() && llvm::any_of(run.accesses, [&](const access &each) {
          return each.target == target && !plainly_implies(each.guard, is_set);
        }))
      texts.push_back(name + " is not null where it is used");
  }
  for (const auto &[target, lengths] : bounds.lengths)
    texts.push_back(length_text(*target, lengths));
  for (const term limit : conjuncts_of(conjoin(launch.terms, launch.size_limits.getArrayRef())))
    texts.push_back(to_string(limit));
  llvm::append_range(texts, launch.assumptions);
  // CUDA fixes the size of a warp, but SYCL leaves that of a sub-group to the device.
  if (on.kernel.closure_size != 0 && llvm::any_of(run.meetings, [](const meeting &each) { return each.mask.exists(); }))
    texts.push_back("a sub-group has " + std::to_string(abi::sub_group_size) + " work-items");
  return texts;
}

} // namespace sheath::verify
