#include "frontend/contract/specification.hpp"
#include "frontend/invocation.hpp"
#include "frontend/parse.hpp"
#include "host/unfolded.hpp"
#include "rules/catalogue.hpp"
#include "rules/matching.hpp"
#include "rules/model/analyses.hpp"

#include <llvm/Support/Parallel.h>

namespace sheath::rules {
namespace {

struct read_file {
  std::shared_ptr<clang::ASTUnit> host{};
  std::shared_ptr<clang::ASTUnit> device{}; ///< only where the device's pass may see other code
  ir::program kernels{};
  std::vector<report::finding> errors{};
};

bool has_kernels(const frontend::source &input, clang::ASTUnit &unit) {
  clang::ASTContext &context = unit.getASTContext();
  const auto may_have_contract = [](const auto &file) {
    return file.second.contains("/*@") || file.second.contains("//@");
  };
  return input.language != ir::language::sycl || llvm::any_of(own_texts_of(unit), may_have_contract) ||
         !context.getTranslationUnitDecl()->lookup(&context.Idents.get("sycl")).empty();
}

bool tests_for_device(const clang::ASTUnit &unit) {
  return llvm::any_of(own_texts_of(unit), [](const auto &file) {
    const portable_copy copy = compare_with_portable_parts(file.second);
    return (copy.is_genuine.empty() || !copy.changes.empty()) &&
           llvm::any_of(std::array{"__CUDA_ARCH", "__SYCL_DEVICE_ONLY__", "SHEATH_DEVICE_LEVEL"},
                        [&](const char *macro) { return file.second.contains(macro); });
  });
}

read_file read(frontend::source input, const frontend::overlay &in_memory) {
  // Two are sheath++'s own, and with the others signed overflow would leave no trace in the kernel IR.
  llvm::erase_if(input.flags, [](llvm::StringRef flag) {
    return flag == "-fguards" || flag == "-fno-guards" || flag == "-fwrapv" || flag == "-fno-strict-overflow";
  });
  read_file file;
  llvm::Error error = frontend::parse_quickly(input, in_memory).moveInto(file.host);
  if (!error && has_kernels(input, *file.host))
    error = frontend::contract::compile(input, in_memory, true).moveInto(file.kernels);
  if (!error && input.language != ir::language::opencl && tests_for_device(*file.host))
    error = frontend::parse(input, in_memory, frontend::side::device).moveInto(file.device);
  file.errors = report::findings_of(std::move(error));
  // Under Sheath the portable header brings only the part of SYCL that the rules allow; the rest must be reported.
  const auto lacks_name = [](const report::finding &each) {
    return llvm::StringRef(each.message).contains("in namespace 'sycl'");
  };
  if (llvm::any_of(file.errors, lacks_name) && !llvm::is_contained(input.flags, "sycl/sycl.hpp")) {
    llvm::append_values(input.flags, "-include", "sycl/sycl.hpp");
    return read(std::move(input), in_memory);
  }
  return file;
}

bool applies_to(const rule &each, llvm::ArrayRef<frontend::source> sources, bool has_sycl) {
  const auto is_hosted = [](const frontend::source &input) { return input.language != ir::language::opencl; };
  return each.applies == scope::all || (each.applies == scope::sycl ? has_sycl : llvm::any_of(sources, is_hosted));
}

outcome outcome_of(llvm::StringRef id, llvm::ArrayRef<report::finding> findings, outcome least) {
  for (const report::finding &each : findings)
    if (each.rule == id)
      least = std::max(least, each.level == report::severity::violated    ? outcome::violated
                              : each.level == report::severity::undecided ? outcome::undecided
                                                                          : outcome::deviated);
  return least;
}

void run(const rule &each, llvm::function_ref<void(findings &)> work, std::vector<findings::entry> &all) {
  findings out;
  work(out);
  for (findings::entry &made : out.all) {
    made.found.rule = each.id;
    all.push_back(std::move(made));
  }
}

/// A file that needs `dpct` or another compiler's extensions does not compile here, and that is a violation.
llvm::Expected<results> check_words(std::vector<report::finding> errors, const frontend::overlay &in_memory,
                                    llvm::ArrayRef<frontend::source> sources, policy accepted) {
  std::vector<findings::entry> all;
  report::source_lines lines;
  std::map<std::string, std::string> texts;
  for (const report::finding &each : errors)
    if (const auto text = frontend::file_system_for(sources.front(), in_memory)->getBufferForFile(each.where.file))
      texts.try_emplace(each.where.file, (*text)->getBuffer());
  for (const auto &[path, text] : texts) {
    const own_file file{path, words_of(text)};
    lines.add(path, text);
    run(**rule_named("subset.dpct"), [&](findings &out) { find_dpct(file, out); }, all);
    run(**rule_named("subset.extension"), [&](findings &out) { find_extensions(file, out); }, all);
  }
  if (llvm::none_of(all, [&](const findings::entry &each) {
        return each.found.where.file == errors.front().where.file && each.found.where.line == errors.front().where.line;
      }))
    return report::failure(std::move(errors));
  results found{.findings = settle(std::move(all), nullptr, lines, accepted.deviations)};
  found.findings.push_back({"check.not-compiled", report::severity::undecided,
                            "no other rule is checked, because this does not compile: " + errors.front().message,
                            errors.front().where});
  for (const rule &each : catalogue())
    found.catalogue.emplace_back(describe(each)).is = outcome_of(each.id, found.findings, outcome::undecided);
  found.deviations = std::move(accepted.deviations);
  return found;
}

void apply_rules(subject &program, const frontend::overlay &in_memory, results &found) {
  host::for_each_step(program.model.steps, [&](const step &each) { program.steps.push_back(&each); });
  program.kernels = examine_kernels(found, program.sources);
  program.blind_spots = find_blind_spots(program);
  program.clashes = find_clashes(program);
  found.memory = program.memory = find_allocations(program);
  for (const verify::kernel_result &each : found.proofs.kernels)
    found.kernels.push_back(facts_of(program, each));

  const bool has_sycl =
      llvm::any_of(found.programs,
                   [](const ir::program &each) {
                     return each.module != nullptr && each.source_language == ir::language::sycl;
                   }) ||
      llvm::all_of(program.sources, [](const frontend::source &each) { return each.language == ir::language::sycl; });
  std::vector<findings::entry> all;
  for (const rule &each : catalogue())
    if (applies_to(each, program.sources, has_sycl))
      run(each, [&](findings &out) { each.check(program, out); }, all);
  report::source_lines lines;
  for (const auto &[path, text] : in_memory)
    lines.add(path, text);
  found.findings = settle(std::move(all), &program.code, lines, found.deviations);
  for (const rule &each : catalogue())
    found.catalogue.emplace_back(describe(each)).is =
        outcome_of(each.id, found.findings,
                   applies_to(each, program.sources, has_sycl) ? outcome::holds : outcome::not_applicable);
}

} // namespace

llvm::Expected<results> check_sources(llvm::ArrayRef<frontend::source> sources, const frontend::overlay &in_memory,
                                      policy accepted) {
  std::vector<read_file> files(sources.size());
  llvm::parallelFor(0, files.size(), [&](std::size_t index) { files[index] = read(sources[index], in_memory); });
  results found{.deviations = accepted.deviations};
  std::vector<report::finding> errors, captures;
  std::vector<clang::ASTUnit *> hosts, units;
  for (const auto &[input, file] : llvm::zip_equal(sources, files)) {
    for (report::finding &each : file.errors)
      (each.rule == "kernel.capture" ? captures : errors).push_back(std::move(each));
    if (input.language != ir::language::opencl)
      hosts.push_back(found.host.units.emplace_back(file.host).get());
    units.push_back(file.host.get());
    if (file.device != nullptr)
      units.push_back(file.device.get());
    found.programs.push_back(std::move(file.kernels));
  }
  if (!errors.empty())
    return check_words(std::move(errors), in_memory, sources, std::move(accepted));

  found.host.model = host::build_unfolded_model(hosts);
  found.proofs = verify::verify_programs(found.programs, found.host.model, sources, in_memory);
  std::vector<const ir::kernel *> kernels;
  for (const ir::program &each : found.programs)
    llvm::append_range(kernels, llvm::make_pointer_range(each.kernels));
  const code syntax(units, kernels);
  const verify::host_permissions permissions(found.host.model, found.programs);
  subject program{.sources = sources,
                  .code = syntax,
                  .model = found.host.model,
                  .permissions = permissions,
                  .proofs = found.proofs,
                  .accepted = accepted,
                  .unusable_captures = std::move(captures)};
  apply_rules(program, in_memory, found);
  return found;
}

void for_each_place(results &found, llvm::function_ref<void(report::location &)> visit) {
  const auto visit_all = [&](std::vector<report::finding> &findings) {
    for (report::finding &each : findings) {
      visit(each.where);
      for (report::related_place &place : each.related)
        visit(place.where);
    }
  };
  visit_all(found.findings);
  visit_all(found.proofs.findings);
  for (verify::kernel_result &each : found.proofs.kernels) {
    visit(each.where);
    visit_all(each.findings);
  }
  for (kernel_facts &each : found.kernels) {
    for (loop_bound &loop : each.loops)
      visit(loop.where);
    llvm::for_each(llvm::concat<report::location>(each.checked, each.unguarded), visit);
  }
  for (deviation &each : found.deviations)
    llvm::for_each(each.matched, visit);
  for (allocation &each : found.memory.allocations)
    visit(each.where);
}

} // namespace sheath::rules
