#include "rewrite/restrict/restrict.hpp"

#include "rewrite/optimise/optimise.hpp"
#include "rewrite/restrict/dpct.hpp"
#include "rewrite/restrict/statuses.hpp"
#include "rewrite/restrict/steps.hpp"

namespace sheath::rewrite::restricting {
namespace {

llvm::Expected<changes> refuse_other_languages(const tree &program) {
  for (const frontend::source &input : program.sources)
    if (input.language != ir::language::sycl)
      return report::refusal("usage", "this is not SYCL; for CUDA, run `sheath migrate` first, or `sheath harden`",
                             {input.path});
  return changes{};
}

/// The errors that the edits would cause.
llvm::Error try_out(tree program, const changes &wanted) {
  if (wanted.edits.empty())
    return llvm::Error::success();
  for (auto &[path, each] : program.files) { // errors are to name places in the tree as it is now
    each.input = path;
    each.lines = unchanged_lines(each.text);
  }
  const auto is_in = [](const edit &each, const frontend::source &input) { return each.where.file == input.path; };
  const auto is_in_a_source = [&](const edit &each) {
    return llvm::any_of(program.sources, [&](const frontend::source &input) { return is_in(each, input); });
  };
  if (llvm::all_of(wanted.edits, is_in_a_source)) // then the others compile as before
    llvm::erase_if(program.sources, [&](const frontend::source &input) {
      return llvm::none_of(wanted.edits, [&](const edit &each) { return is_in(each, input); });
    });
  const pass apply = [&](const tree &) -> llvm::Expected<changes> { return changes{.edits = wanted.edits}; };
  return run_passes(program, {apply, check_compiles}).takeError();
}

report::finding as_note(llvm::Error broken, const char *rule, const std::string &outcome) {
  const report::finding first = report::findings_of(std::move(broken)).front();
  return {rule, report::severity::note, outcome + ", because " + first.message, first.where};
}

llvm::Expected<changes> apply_restrictions(const tree &program, const options &chosen) {
  llvm::Expected<units> all = parse_sources(program);
  if (!all)
    return all.takeError();
  const parsed_program parsed(program, std::move(*all));

  changes needed;
  remove_exceptions(parsed, needed);
  name_kernels(parsed, needed);
  state_defaults(parsed, needed);
  replace_atomic_loops(parsed, needed);
  if (!has_pipes(parsed)) {
    order_queues(parsed, needed);
    if (chosen.sync == synchronisation::every_kernel)
      wait_after_kernels(parsed, needed);
  } else {
    needed.findings.push_back(
        {"restrict.queue",
         chosen.sync == synchronisation::minimal ? report::severity::note : report::severity::refused,
         "kernels that are joined by pipes must run at the same time, so no queue is put in order "
         "and no kernel can be waited for by itself",
         {program.sources.front().path}});
  }
  if (report::exit_status(needed.findings) != 0)
    return needed;

  // A pointer can be used in more ways than a rewrite can foresee. If one breaks, the pointers stay as they are.
  changes with_buffers = needed;
  use_usm_buffers(parsed, with_buffers);
  llvm::Error broken = try_out(program, with_buffers);
  if (!broken)
    return with_buffers;
  needed.findings.push_back(as_note(std::move(broken), "restrict.raw-pointer", "no pointer became a USMBuffer"));
  if (llvm::Error error = try_out(program, needed))
    return error;
  return needed;
}

llvm::Expected<changes> buffers_to_usm(const tree &program) {
  const auto has_buffers = [](const auto &each) {
    return !each.second.input.empty() && llvm::is_contained(token_list(each.second.text), "buffer");
  };
  if (llvm::none_of(program.files, has_buffers))
    return changes{};
  llvm::Expected<units> all = parse_sources(program);
  if (!all)
    return all.takeError();
  changes wanted;
  replace_buffers(parsed_program(program, std::move(*all)), wanted);
  if (llvm::Error broken = try_out(program, wanted))
    return changes{.findings = {as_note(std::move(broken), "restrict.buffer", "no buffer became USM")}};
  return wanted;
}

} // namespace

std::vector<pass> passes(const options &chosen) {
  std::vector<pass> all{refuse_other_languages, remove_dpct,
                        [chosen](const tree &program) { return apply_restrictions(program, chosen); }, buffers_to_usm};
  llvm::append_range(all, chosen.sync == synchronisation::minimal ? optimise::all_passes(chosen.seals)
                                                                  : optimise::hoisting_passes(chosen.seals));
  all.emplace_back(require_statuses);
  return all;
}

} // namespace sheath::rewrite::restricting
