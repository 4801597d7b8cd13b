#include "harden/test/judge.hpp"

#include "report/source_lines.hpp"

#include <llvm/ADT/SetOperations.h>
#include <llvm/Support/FormatVariadic.h>

namespace sheath::harden {
namespace {

/// What the first of the differing lines says on each side, where both have it in the same place.
std::string quotation(llvm::StringRef original, llvm::StringRef hardened, std::size_t line) {
  const auto at = [&](llvm::StringRef text) {
    const std::vector<llvm::StringRef> lines = report::lines_of(text);
    return line <= lines.size() ? "'" + lines[line - 1].take_front(200).str() + "'" : "nothing";
  };
  return ": the original has " + at(original) + ", the hardened program " + at(hardened);
}

tested_output judge_output(const std::string &name, const observations &seen, const comparison_rules &rules) {
  const auto original = seen.original.contents.find(name);
  const auto hardened = seen.hardened.contents.find(name);
  if (original == seen.original.contents.end())
    return {name, agreement::differs, "only the hardened program writes it"};
  if (hardened == seen.hardened.contents.end())
    return {name, agreement::differs, "only the original writes it"};

  comparison found = compare(name, original->second, hardened->second, rules);
  const std::string amount = llvm::formatv("{0} {1}{2}", found.compared, found.unit, found.compared == 1 ? "" : "s");
  if (found.is_identical)
    return {name, agreement::identical, amount};
  if (found.different.empty())
    return {name, agreement::within_tolerance, llvm::formatv("{0}, largest error {1:e2}", amount, found.largest_error)};

  const std::size_t first = *found.different.begin();
  if (seen.original_again && seen.original_again->contents.contains(name))
    llvm::set_subtract(found.different,
                       compare(name, original->second, seen.original_again->contents.at(name), rules).different);
  if (found.different.empty())
    return {name, agreement::varies,
            llvm::formatv("{0} {1} differs between two runs of the original too", found.unit, first)};
  const std::size_t place = *found.different.begin();
  return {name, agreement::differs,
          llvm::formatv("{0} {1} differs{2}", found.unit, place,
                        found.unit == "line" ? quotation(original->second, hardened->second, place) : "")};
}

std::vector<tested_output> judge_outputs(const observations &seen, const comparison_rules &rules) {
  std::set<std::string> names;
  for (const outputs *side : {&seen.original, &seen.hardened})
    for (const std::string &name : llvm::make_first_range(side->contents))
      names.insert(name);
  std::vector<tested_output> judged{{"(exit)", agreement::identical, seen.original.ended}};
  if (seen.original.ended != seen.hardened.ended)
    judged.front() = {"(exit)", agreement::differs,
                      "the original ends with " + seen.original.ended + ", the hardened program with " +
                          seen.hardened.ended};
  for (const std::string &name : names)
    judged.push_back(judge_output(name, seen, rules));
  return judged;
}

} // namespace

bool needs_second_run(const observations &seen, const comparison_rules &rules) {
  return seen.original.status == 0 &&
         llvm::any_of(judge_outputs(seen, rules), [](const auto &each) { return each.is == agreement::differs; });
}

void judge(const observations &seen, const comparison_rules &rules, test_run &run,
           std::vector<report::finding> &findings) {
  run.outputs = judge_outputs(seen, rules);
  const std::string lead = "back-to-back test '" + run.command_line + "': ";
  if (seen.original.status != 0) {
    const std::string complaint = seen.original.contents.at("(standard error)");
    findings.push_back(
        {"test.original-fails", report::severity::undecided,
         lead + "the original ends with " + seen.original.ended + ", so agreement shows little" +
             (complaint.empty() ? ""
                                : "; it says '" + report::lines_of(complaint).front().take_front(200).str() + "'")});
  }
  for (const tested_output &each : run.outputs) {
    if (each.is == agreement::differs)
      findings.push_back({"test.differs", report::severity::violated, lead + each.name + ": " + each.detail});
    if (each.is == agreement::varies)
      findings.push_back({"test.varies", report::severity::undecided,
                          lead + each.name + ": " + each.detail +
                              "; leave out times and the like with --test-ignore, or give --test-tolerance"});
  }
}

} // namespace sheath::harden
