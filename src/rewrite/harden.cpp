#include "rewrite/harden.hpp"

#include "report/sarif.hpp"
#include "rewrite/migrate/migrate.hpp"
#include "rewrite/output.hpp"
#include "rules/check.hpp"

namespace sheath::rewrite {
namespace {

std::vector<pass> passes_for(const harden_options &chosen) {
  std::vector<pass> all;
  for (pass &each : change_memory(chosen.memory))
    all.push_back(migrate::with_migration_errors(std::move(each)));
  llvm::append_range(all, migrate::passes());
  llvm::append_range(all, restricting::passes(chosen.restrictions));
  return all;
}

void move_places(rules::results &found, llvm::function_ref<std::string(const std::string &)> rename) {
  rules::for_each_place(found, [&](report::location &where) { where.file = rename(where.file); });
}

output_files evidence_of(const report::result &proofs) {
  output_files files;
  llvm::raw_string_ostream json(files["evidence/verify.json"]);
  llvm::raw_string_ostream sarif(files["evidence/verify.sarif"]);
  report::render_json(proofs, json);
  report::render_sarif(proofs, {}, sarif);
  return files;
}

} // namespace

llvm::Expected<report::result> harden(std::vector<frontend::source> sources, const std::string &directory,
                                      const harden_options &chosen) {
  llvm::Expected<tree> program = read_tree(std::move(sources));
  if (!program)
    return program.takeError();
  llvm::Expected<std::vector<report::finding>> notes = run_passes(*program, passes_for(chosen));
  if (!notes)
    return notes.takeError();
  llvm::Expected<rules::results> found = rules::check_sources(program->sources, program->overlay(), chosen.accepted);
  if (!found)
    return report::failure(program->in_input(report::findings_of(found.takeError())));
  std::vector<report::location> origins;
  origins.reserve(found->findings.size());
  for (const report::finding &each : found->findings)
    origins.push_back(program->in_input(each.where));

  std::set<std::string> written;
  move_places(*found, [&](const std::string &file) {
    return program->files.contains(absolute_path(file)) ? *written.insert(program->relative(absolute_path(file))).first
                                                        : file;
  });
  if (llvm::Error error = write_tree(*program, directory, evidence_of(verify::to_report(found->proofs))))
    return error;
  move_places(*found, [&](const std::string &file) {
    return written.contains(file) ? llvm::StringRef(directory).rtrim('/').str() + "/" + file : file;
  });
  for (const auto [each, origin] : llvm::zip_equal(found->findings, origins))
    if (origin.line != 0 && origin != each.where)
      each.related.push_back({origin, "in the input"});
  report::result outcome = rules::to_report(*found);
  outcome.summary.insert(0, verify::to_report(found->proofs).summary);
  outcome.findings.insert(outcome.findings.begin(), notes->begin(), notes->end());
  outcome.summary += summary_of(*program, directory);
  outcome.details["output"] = report::json_text(directory);
  return outcome;
}

} // namespace sheath::rewrite
