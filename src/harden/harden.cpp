#include "harden/harden.hpp"

#include "harden/evidence/evidence.hpp"
#include "rewrite/contracts.hpp"
#include "rewrite/migrate/migrate.hpp"

namespace sheath::harden {
namespace {

std::vector<rewrite::pass> passes_for(const options &chosen) {
  std::vector<rewrite::pass> all;
  for (rewrite::pass &each : rewrite::change_memory(chosen.memory))
    all.push_back(rewrite::migrate::with_migration_errors(std::move(each)));
  llvm::append_range(all, rewrite::migrate::passes());
  llvm::append_range(all, rewrite::restricting::passes(chosen.restrictions));
  return rewrite::carrying_contracts(std::move(all));
}

/// The result for the terminal: each place is as it will be below `directory`, and each finding leads to the input.
report::result printed_form(rules::results &checked, const rewrite::tree &program, llvm::StringRef directory) {
  std::vector<report::location> origins;
  origins.reserve(checked.findings.size());
  for (const report::finding &each : checked.findings)
    origins.push_back(program.in_input(each.where));
  std::vector<std::pair<report::location *, std::string>> moved;
  rules::for_each_place(checked, [&](report::location &where) {
    if (const std::string path = rewrite::absolute_path(where.file); program.files.contains(path))
      moved.emplace_back(&where, std::exchange(where.file, directory.rtrim('/').str() + "/" + program.relative(path)));
  });

  report::result outcome = rules::to_report(checked);
  outcome.summary.insert(0, verify::to_report(checked.proofs).summary);
  for (const auto [each, origin] : llvm::zip_equal(outcome.findings, origins))
    if (origin.line != 0 && origin != each.where)
      each.related.push_back({origin, "in the input"});
  for (auto &[where, file] : moved)
    where->file = std::move(file);
  return outcome;
}

rewrite::output_files evidence_for(evidence shown, rules::results &checked) {
  shown.steps = timeline_of(checked, shown.output);
  rules::for_each_place(checked, [&](report::location &where) { where = portable_place(where, shown.output); });
  for (report::finding &note : shown.notes) {
    note.where = portable_place(note.where, shown.input);
    for (report::related_place &other : note.related)
      other.where = portable_place(other.where, shown.input);
  }
  add_provenance(shown);
  return files_of(shown);
}

} // namespace

llvm::Expected<report::result> harden(std::vector<frontend::source> sources, const std::string &directory,
                                      const options &chosen) {
  llvm::Expected<rewrite::tree> input = rewrite::read_tree(std::move(sources));
  if (!input)
    return input.takeError();
  if (llvm::Error error = check_test_options(chosen.test, *input))
    return error;
  rewrite::tree program = *input;
  llvm::Expected<std::vector<report::finding>> notes = rewrite::run_passes(program, passes_for(chosen));
  if (!notes)
    return notes.takeError();
  llvm::Expected<rules::results> checked = rules::check_sources(program.sources, program.overlay(), chosen.accepted);
  if (!checked)
    return report::failure(program.in_input(report::findings_of(checked.takeError())));
  llvm::Expected<test_record> test = test_back_to_back(chosen.test, *input, program);
  if (!test)
    return test.takeError();

  report::result outcome = printed_form(*checked, program, directory);
  const evidence shown{*input, program, *checked, *test, {}, *notes, chosen.settings};
  if (llvm::Error error = rewrite::write_tree(program, directory, evidence_for(shown, *checked)))
    return error;
  outcome.findings.insert(outcome.findings.begin(), notes->begin(), notes->end());
  llvm::append_range(outcome.findings, test->findings);
  outcome.summary += summary_of(*test) + rewrite::summary_of(program, directory) + "The evidence is in " +
                     llvm::StringRef(directory).rtrim('/').str() + "/evidence/report.html.\n";
  outcome.details["test"] = to_json(*test);
  outcome.details["output"] = report::json_text(directory);
  return outcome;
}

} // namespace sheath::harden
