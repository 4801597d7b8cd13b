// The verdict, and what it rests on: findings, deviations, rules and the test.
#include "harden/page/parts.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace sheath::harden::page {
namespace {

markup tile(llvm::StringRef section, const std::string &figure, const std::string &caption) {
  return element("a", {{"href", "#" + section.str()}}, element("b", figure) + caption);
}

markup tiles(const evidence &shown) {
  const auto rules_that = [&](rules::outcome is) {
    return std::ranges::count(shown.checked.catalogue, is, &rules::rule_result::is);
  };
  const auto &kernels = shown.checked.proofs.kernels;
  const auto proved = llvm::count_if(
      kernels, [](const verify::kernel_result &each) { return verify::worst_of(each) == verify::verdict::proved; });
  const auto &total = shown.checked.memory.total;
  agreement tested = agreement::identical;
  for (const test_run &run : shown.test.runs)
    tested = std::max(tested, run.worst());
  return styled(
      "div", "tiles",
      tile("rules",
           llvm::formatv("{0} of {1}", rules_that(rules::outcome::holds),
                         shown.checked.catalogue.size() - rules_that(rules::outcome::not_applicable)),
           "rules hold") +
          tile("kernels", llvm::formatv("{0} of {1}", proved, kernels.size()), "kernels are proved") +
          tile("findings", grouped(shown.checked.deviations.size()), "deviations") +
          tile("memory",
               total ? llvm::formatv("{0:f1} MiB", static_cast<double>(*total) / (1 << 20)).str() : "unbounded",
               "of memory for the device") +
          tile("test", shown.test.runs.empty() ? "not run" : name_of(tested).str(), "back to back"));
}

llvm::StringRef word_for(const report::finding &found) {
  if (!found.deviation.empty())
    return "deviated";
  return report::name_of(found.level);
}

markup place_of(const rules::deviation &accepted) {
  std::vector<markup> named;
  for (const auto &[what, value] : {std::pair{"file ", accepted.file},
                                    {"function ", accepted.function},
                                    {"kernel ", accepted.kernel},
                                    {"code ", accepted.code}})
    if (!value.empty())
      named.push_back(what + element("code", value));
  return list(named);
}

} // namespace

markup verdict(const evidence &shown) {
  const std::vector<report::finding> all = shown.findings();
  const auto count = [&](report::severity level) { return std::ranges::count(all, level, &report::finding::level); };
  const bool is_deviated = llvm::any_of(all, [](const report::finding &each) { return !each.deviation.empty(); });
  const auto banner = [&](llvm::StringRef colour, llvm::StringRef word, const std::string &sentence) {
    return element("p", {{"id", "verdict"}, {"class", colour}}, element("strong", word) + " " + sentence) +
           tiles(shown);
  };
  const std::string open = counted(count(report::severity::undecided), "undecided finding");
  if (const auto violations = count(report::severity::violated))
    return banner("bad", "Violated.", counted(violations, "violation") + ", and " + open + ".");
  if (report::exit_status(all) != 0)
    return banner("open", "Undecided.", "No violation was found, but there are open questions: " + open + ".");
  return banner("good", "Passed.",
                is_deviated ? "Every rule holds, but for the deviations that are recorded below."
                            : "Every rule holds, with no deviation.");
}

markup findings(const evidence &shown, const places &at) {
  std::vector<report::finding> all = shown.findings();
  std::ranges::stable_sort(all, std::greater(), &report::finding::level);
  table_rows rows;
  for (const report::finding &found : all) {
    markup message = found.message;
    for (const report::related_place &other : found.related)
      message += styled("div", "quiet", at.link(other.where) + " " + other.message);
    if (!found.deviation.empty())
      message += element("div", "Accepted: " + found.deviation);
    rows.push_back({badge(word_for(found)), element("code", found.rule), at.link(found.where), message});
  }
  return rows.empty() ? element("p", "There is no finding.") : table({"Result", "Rule", "Place", "Finding"}, rows);
}

markup deviations(const evidence &shown, const places &at) {
  table_rows rows;
  for (const rules::deviation &each : shown.checked.deviations)
    rows.push_back({element("code", each.rule), place_of(each), each.reason, each.precautions, each.approved_by,
                    list(llvm::map_to_vector(each.matched, [&](const auto &where) { return at.link(where); }))});
  if (rows.empty())
    return {};
  return element("h3", "Deviations") +
         table({"Rule", "Place", "Reason", "Precautions", "Approved by", "Matches"}, rows);
}

markup rule_table(const evidence &shown) {
  table_rows rows;
  for (const rules::rule_result &rule : shown.checked.catalogue)
    rows.push_back({rule.group, element("code", rule.id), rule.title, rule.basis, badge(name_of(rule.is))});
  return element(
             "p",
             markup("The checker judged the hardened source afresh, and took nothing from the rewriters on trust. ") +
                 element("code", "sheath check --explain ID") + " prints a rule's page.") +
         table({"Group", "Rule", "What it asks", "ISO 26262-6:2018", "Result"}, rows);
}

markup test_results(const test_record &test) {
  if (test.runs.empty())
    return element("p", "No test was asked for. " + element("code", "sheath harden --test ARGUMENTS") + " runs one.");
  const test_options &asked = test.asked;
  const std::string bound = llvm::formatv("Numbers may differ by {0:e2} plus {1:e2} of the original's value.",
                                          asked.absolute_tolerance, asked.relative_tolerance);
  markup all =
      element("p", "The original, " + test.original + ", and the hardened program ran on " + test.device + ". " +
                       (asked.absolute_tolerance + asked.relative_tolerance == 0 ? "The comparison is exact." : bound));
  for (const std::string &pattern : asked.ignored)
    all += element("p", "Lines that match " + element("code", pattern) + " are left out.");
  for (const test_run &run : test.runs) {
    table_rows rows;
    for (const tested_output &each : run.outputs)
      rows.push_back({each.name, badge(name_of(each.is)), each.detail});
    all += element("h3", run.command_line.empty() ? "No arguments" : "Arguments " + element("code", run.command_line)) +
           table({"Output", "Result", "Detail"}, rows);
  }
  return all;
}

} // namespace sheath::harden::page
