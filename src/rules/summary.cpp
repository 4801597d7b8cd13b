// The outcome of each rule as a table and as JSON.
#include "rules/check.hpp"

#include <llvm/Support/Format.h>

namespace sheath::rules {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using report::json_text;

Object with_place(Object entry, const report::location &where) {
  entry["file"] = json_text(where.file);
  entry["line"] = where.line;
  return entry;
}

Array places_of(llvm::ArrayRef<report::location> places) {
  Array all;
  for (const report::location &each : places)
    all.push_back(with_place({}, each));
  return all;
}

void add_facts(const kernel_facts &facts, Object &kernel) {
  Array loops, checks;
  for (const loop_bound &each : facts.loops)
    loops.push_back(with_place(Object{{"rounds", each.rounds}}, each.where));
  for (const std::string &each : facts.launch_checks)
    checks.push_back(json_text(each));
  kernel["loops"] = std::move(loops);
  kernel["local_bytes"] = facts.local_bytes;
  kernel["private_bytes"] = facts.private_bytes;
  kernel["launch_checks"] = std::move(checks);
  kernel["checked"] = places_of(facts.checked);
  kernel["unguarded"] = places_of(facts.unguarded);
}

Object to_json(const memory_budget &memory) {
  Array allocations;
  for (const allocation &each : memory.allocations)
    allocations.push_back(
        with_place(Object{{"name", json_text(each.name)}, {"kind", each.kind}, {"bytes", each.bytes}}, each.where));
  return Object{{"allocations", std::move(allocations)}, {"total", memory.total}, {"limit", memory.limit}};
}

Object to_json(const deviation &each) {
  return Object{{"rule", each.rule},
                {"file", json_text(each.file)},
                {"function", json_text(each.function)},
                {"kernel", json_text(each.kernel)},
                {"code", json_text(each.code)},
                {"reason", json_text(each.reason)},
                {"precautions", json_text(each.precautions)},
                {"approved_by", json_text(each.approved_by)},
                {"matched", places_of(each.matched)}};
}

Object to_json(const rule_result &each) {
  return Object{{"id", each.id}, {"group", each.group}, {"title", each.title}, {"basis", each.basis}};
}

void print(const rule_result &each, llvm::StringRef middle, llvm::raw_ostream &out) {
  out << llvm::left_justify(each.id, 29) << llvm::left_justify(middle, 12) << each.title << '\n';
}

std::string summary_of(const results &found) {
  std::string text;
  llvm::raw_string_ostream out(text);
  std::map<outcome, unsigned> counts;
  for (const rule_result &each : found.catalogue) {
    ++counts[each.is];
    if (each.is > outcome::holds)
      print(each, name_of(each.is), out);
  }
  if (found.memory.total && !found.memory.allocations.empty())
    out << "memory: " << *found.memory.total << " bytes in " << found.memory.allocations.size()
        << (found.memory.allocations.size() == 1 ? " allocation\n" : " allocations\n");
  out << found.catalogue.size() << " rules: " << counts[outcome::holds] << " hold, " << counts[outcome::violated]
      << " violated, " << counts[outcome::undecided] << " undecided";
  for (const outcome other : {outcome::deviated, outcome::not_applicable})
    if (counts[other] != 0)
      out << ", " << counts[other] << ' ' << name_of(other);
  if (counts[outcome::violated] + counts[outcome::undecided] != 0)
    out << ". `sheath check --explain ID` explains a rule.";
  return text + '\n';
}

} // namespace

llvm::StringRef name_of(outcome result) {
  constexpr llvm::StringLiteral names[] = {"not applicable", "holds", "deviated", "undecided", "violated"};
  return names[static_cast<int>(result)];
}

report::result to_report(const results &found) {
  report::result made{found.findings, summary_of(found), verify::to_report(found.proofs).details};
  for (const auto [kernel, facts] : llvm::zip_equal(*made.details.getArray("kernels"), found.kernels))
    add_facts(facts, *kernel.getAsObject());
  Array rules, deviations;
  for (const rule_result &each : found.catalogue) {
    rules.push_back(to_json(each));
    (*rules.back().getAsObject())["outcome"] = name_of(each.is);
  }
  for (const deviation &each : found.deviations)
    deviations.push_back(to_json(each));
  made.details["rules"] = std::move(rules);
  made.details["deviations"] = std::move(deviations);
  made.details["memory"] = to_json(found.memory);
  return made;
}

report::result to_report(llvm::ArrayRef<rule_result> catalogue) {
  report::result made;
  llvm::raw_string_ostream out(made.summary);
  Array rules;
  for (const rule_result &each : catalogue) {
    print(each, each.basis, out);
    rules.push_back(to_json(each));
  }
  made.details["rules"] = std::move(rules);
  return made;
}

} // namespace sheath::rules
