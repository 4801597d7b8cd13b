#include "rewrite/harden.hpp"

#include "report/sarif.hpp"
#include "rewrite/migrate/migrate.hpp"
#include "rewrite/output.hpp"
#include "verify/command.hpp"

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

/// A program without kernels has nothing to prove.
llvm::Expected<verify::results> prove(const tree &program) {
  llvm::Expected<verify::results> found = verify::verify_sources(program.sources, program.overlay(), {});
  if (found)
    return found;
  std::vector<report::finding> refusals = report::findings_of(found.takeError());
  llvm::erase_if(refusals, [](const report::finding &each) { return each.rule == "verify.no-kernel"; });
  if (refusals.empty())
    return verify::results{};
  return report::failure(program.in_input(std::move(refusals)));
}

/// The results with each place named as it will be once written below `folder`, which is empty or ends in a slash.
verify::results as_written(verify::results found, const tree &program, const std::string &folder) {
  const auto move = [&](report::location &where) {
    if (const std::string path = absolute_path(where.file); program.files.contains(path))
      where.file = folder + program.relative(path);
  };
  const auto move_all = [&](std::vector<report::finding> &findings) {
    for (report::finding &each : findings) {
      report::location origin = program.in_input(each.where);
      move(each.where);
      for (report::related_place &place : each.related)
        move(place.where);
      if (!folder.empty() && origin.line != 0)
        each.related.push_back({std::move(origin), "in the input"});
    }
  };
  move_all(found.findings);
  for (verify::kernel_result &kernel : found.kernels) {
    move(kernel.where);
    move_all(kernel.findings);
  }
  return found;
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
  llvm::Expected<verify::results> proofs = prove(*program);
  if (!proofs)
    return proofs.takeError();
  if (report::exit_status(proofs->findings) == 2)
    return report::failure(program->in_input(std::move(proofs->findings)));

  if (llvm::Error error =
          write_tree(*program, directory, evidence_of(verify::to_report(as_written(*proofs, *program, "")))))
    return error;
  report::result outcome =
      verify::to_report(as_written(*proofs, *program, llvm::StringRef(directory).rtrim('/').str() + "/"));
  outcome.findings.insert(outcome.findings.begin(), notes->begin(), notes->end());
  outcome.summary += summary_of(*program, directory);
  outcome.details["output"] = report::json_text(directory);
  return outcome;
}

} // namespace sheath::rewrite
