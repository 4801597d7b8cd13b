#include "verify/command.hpp"

#include "frontend/contract/specification.hpp"
#include "frontend/kept.hpp"
#include "report/files.hpp"
#include "verify/assumption.hpp"
#include "verify/contract/helpers.hpp"
#include "verify/effort.hpp"
#include "verify/host_contracts.hpp"
#include "verify/host_launches.hpp"
#include "verify/kept_proofs.hpp"
#include "verify/parts.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ThreadPool.h>

#include <mutex>

namespace sheath::verify {
namespace {

/// Calls `work` with each number below `count`, on as many threads as there are cores.
void in_parallel(std::size_t count, llvm::function_ref<void(std::size_t)> work) {
  if (count == 1)
    return work(0);
  llvm::DefaultThreadPool pool;
  for (std::size_t index = 0; index < count; ++index)
    pool.async([=] { work(index); });
  pool.wait();
}

std::string without_spaces(llvm::StringRef name) {
  std::string packed = name.str();
  llvm::erase(packed, ' ');
  return packed;
}

bool is_called(const ir::kernel &kernel, llvm::StringRef wanted) {
  const std::string full = "::" + without_spaces(kernel.name);
  const std::string ending = "::" + without_spaces(wanted);
  llvm::StringRef pattern = kernel.name;
  pattern.consume_front("sheath::instance<"); // how the rewrites name a launch in a template
  return full.ends_with(ending) ||
         ("::" + without_spaces(pattern.take_front(pattern.find_first_of("<,>")))).ends_with(ending) ||
         (kernel.function != nullptr && kernel.function->getName() == wanted);
}

/// The kernels of each file. One that does not compile has none, and its part says why.
std::vector<ir::program> compile_all(llvm::ArrayRef<frontend::source> sources, const frontend::overlay &in_memory,
                                     llvm::MutableArrayRef<results> parts) {
  const bool keeps = frontend::is_worth_keeping(sources, in_memory);
  std::vector<ir::program> programs(sources.size());
  in_parallel(sources.size(), [&](std::size_t index) {
    const frontend::source &each = sources[index];
    if (llvm::Error error = (keeps ? frontend::kept_kernels(each) : frontend::contract::compile(each, in_memory))
                                .moveInto(programs[index]))
      parts[index].findings = report::findings_of(std::move(error));
  });
  return programs;
}

report::finding without_instance(const ir::kernel &pattern, report::severity level) {
  return {"verify.no-instance", level,
          "kernel template '" + pattern.name +
              "' has no instance here, so it is not verified; launch it, or instantiate it with `template __global__ "
              "void " +
              pattern.name + "<...>(...);`",
          pattern.where};
}

struct selection {
  std::vector<const ir::kernel *> kernels;
  std::vector<const ir::kernel *> patterns;                ///< templates that no file instantiates
  llvm::DenseMap<const ir::kernel *, std::size_t> file_of; ///< for both
};

selection select(llvm::ArrayRef<ir::program> programs, llvm::ArrayRef<std::string> names) {
  const auto is_wanted = [&](const ir::kernel &kernel) {
    return names.empty() || llvm::any_of(names, [&](const std::string &name) { return is_called(kernel, name); });
  };
  selection chosen;
  for (const auto [index, program] : llvm::enumerate(programs))
    for (const ir::kernel &each : llvm::concat<const ir::kernel>(program.kernels, program.uninstantiated))
      chosen.file_of[&each] = index;
  for (const ir::program &program : programs)
    for (const ir::kernel &kernel : llvm::make_filter_range(program.kernels, is_wanted))
      chosen.kernels.push_back(&kernel);
  for (const ir::program &program : programs)
    for (const ir::kernel &pattern : llvm::make_filter_range(program.uninstantiated, is_wanted))
      if (llvm::none_of(llvm::concat<const ir::kernel *const>(chosen.kernels, chosen.patterns),
                        [&](const ir::kernel *other) { return is_called(*other, pattern.name); }))
        chosen.patterns.push_back(&pattern);
  return chosen;
}

llvm::Error check_selection(const selection &chosen, llvm::ArrayRef<ir::program> programs,
                            std::vector<report::finding> refusals, llvm::ArrayRef<frontend::source> sources,
                            llvm::ArrayRef<std::string> names) {
  for (const std::string &name : names) {
    if (llvm::any_of(llvm::concat<const ir::kernel *const>(chosen.kernels, chosen.patterns),
                     [&](const ir::kernel *kernel) { return is_called(*kernel, name); }))
      continue;
    if (!refusals.empty()) // it may be in a file that was refused
      return report::failure(std::move(refusals));
    constexpr std::size_t most_names = 30;
    std::vector<llvm::StringRef> known;
    for (const ir::kernel *kernel : select(programs, {}).kernels)
      if (known.size() <= most_names)
        known.push_back(known.size() < most_names ? llvm::StringRef(kernel->name) : "...");
    refusals.push_back({.rule = "verify.no-kernel",
                        .message = "no kernel is called '" + name + "'" +
                                   (known.empty() ? "" : "; the kernels are " + llvm::join(known, ", "))});
    return report::failure(std::move(refusals));
  }
  if (!chosen.kernels.empty())
    return llvm::Error::success();
  for (const ir::kernel *pattern : chosen.patterns)
    refusals.push_back(without_instance(*pattern, report::severity::refused));
  if (refusals.empty())
    refusals.push_back({.rule = "verify.no-kernel",
                        .message = "no kernel found: CUDA goes in a .cu file, OpenCL C in a .cl file, and any other is "
                                   "read as SYCL (or name the language with `-- -x cuda`)",
                        .where = {sources.size() == 1 ? sources[0].path : ""}});
  return report::failure(std::move(refusals));
}

llvm::Error check_syntax(llvm::ArrayRef<std::string> assumptions) {
  term_store terms;
  for (const std::string &text : assumptions)
    if (llvm::Error error =
            parse_assumption(text, terms, [&](llvm::StringRef) { return terms.constant(1); }).takeError())
      return error;
  return llvm::Error::success();
}

/// A syntax tree from the cache has absolute paths only.
void name_files_as_given(llvm::MutableArrayRef<std::vector<launch>> launches,
                         llvm::ArrayRef<frontend::source> sources) {
  llvm::StringMap<std::string> given;
  for (const frontend::source &each : sources)
    given[report::absolute(each.path)] = each.path;
  for (std::vector<launch> &own : launches)
    for (launch &each : own)
      if (const auto name = given.find(report::absolute(each.where.file)); name != given.end())
        each.where.file = name->second;
      else if (llvm::sys::path::is_relative(sources.front().path))
        each.where.file = report::path_from(report::current_folder(), each.where.file);
}

/// The launches that the host code shows, as far as it compiles. `unread` gets the errors of the rest.
std::vector<std::vector<launch>> readable_launches(llvm::ArrayRef<const ir::kernel *> kernels,
                                                   llvm::ArrayRef<ir::program> programs,
                                                   llvm::ArrayRef<frontend::source> sources,
                                                   const frontend::overlay &in_memory,
                                                   std::vector<report::finding> &unread) {
  std::vector<std::vector<launch>> launches(kernels.size());
  unread = report::findings_of(launches_of(kernels, sources, in_memory).moveInto(launches));
  std::vector<frontend::source> compiled;
  for (const auto [input, program] : llvm::zip_equal(sources, programs))
    if (program.module != nullptr)
      compiled.push_back(input);
  if (!unread.empty() && compiled.size() < sources.size())
    llvm::consumeError(launches_of(kernels, compiled, in_memory).moveInto(launches));
  return launches;
}

/// Host code that was not read may make any launch, and break any assumption.
void withhold_proofs(const report::finding &error, results &part) {
  if (part.kernels.empty())
    return;
  part.findings.push_back({"verify.host-code", report::severity::undecided,
                           "the launches are not known, because the host code does not compile: " + error.message,
                           error.where, error.related});
  for (kernel_result &each : part.kernels) {
    for (verdict *property : {&each.race, &each.divergence, &each.bounds})
      *property = std::max(*property, verdict::unknown);
    if (each.contract)
      each.contract = std::max(*each.contract, verdict::unknown);
    each.findings.push_back({"verify.host-code", report::severity::undecided,
                             "nothing is proved of '" + each.name + "' until the host code compiles", each.where});
  }
}

/// Adds each verdict to its file's part. `run` calls its second argument for each kernel's number.
void verify_chosen(llvm::ArrayRef<ir::program> programs, const selection &chosen,
                   llvm::ArrayRef<std::vector<launch>> launches, const host_contracts &of_host, const request &wanted,
                   llvm::function_ref<void(std::size_t, llvm::function_ref<void(std::size_t)>)> run,
                   llvm::MutableArrayRef<results> parts) {
  const kept_proofs proofs(programs);
  std::vector<kernel_result> verdicts(chosen.kernels.size());
  std::mutex terminal;
  std::size_t done = 0;
  run(verdicts.size(), [&](std::size_t index) {
    verdicts[index] = proofs.verify(*chosen.kernels[index], launches[index], wanted.given);
    for (const launch &each : launches[index])
      append_new(verdicts[index].assumes, each.assumes);
    const std::scoped_lock lock(terminal);
    if (wanted.progress != nullptr)
      *wanted.progress << "\rVerified " << ++done << " of " << verdicts.size() << " kernels";
  });
  if (wanted.progress != nullptr)
    *wanted.progress << "\r\033[K";

  const std::vector<report::finding> on_host = of_host.conclude(
      chosen.kernels, verdicts, !wanted.given.grid && !wanted.given.block && !wanted.given.shared_bytes);
  for (const auto [program, part] : llvm::zip(programs, parts)) {
    if (program.module != nullptr && wanted.kernel_names.empty()) {
      append_new(part.findings, contract::check_other_contracts(*program.module));
      append_new(part.findings, on_host);
    }
  }
  for (auto [kernel, verdict] : llvm::zip_equal(chosen.kernels, verdicts))
    parts[chosen.file_of.at(kernel)].kernels.push_back(std::move(verdict));
  for (const ir::kernel *pattern : chosen.patterns)
    parts[chosen.file_of.at(pattern)].findings.push_back(without_instance(*pattern, report::severity::undecided));
}

} // namespace

llvm::Expected<std::vector<results>> verify_parts(llvm::ArrayRef<frontend::source> sources,
                                                  const frontend::overlay &in_memory, const request &wanted,
                                                  bool is_part) {
  if (llvm::Error error = check_syntax(wanted.given.assumptions))
    return error;
  std::vector<results> parts(sources.size());
  const std::vector<ir::program> programs = compile_all(sources, in_memory, parts);
  const selection chosen = select(programs, wanted.kernel_names);
  if (!is_part) {
    if (llvm::Error error = check_selection(chosen, programs, merge(parts).findings, sources, wanted.kernel_names))
      return error;
  } else if (chosen.kernels.empty() && chosen.patterns.empty()) {
    return parts;
  }
  if (!is_part && !wanted.assumes_for_project)
    if (llvm::Error error = check_assumptions(wanted.given, chosen.kernels))
      return error;

  const host_contracts of_host(programs, sources, in_memory);
  std::vector<report::finding> unread;
  std::vector<std::vector<launch>> launches =
      of_host.has_launches() ? of_host.launches_of(chosen.kernels)
                             : readable_launches(chosen.kernels, programs, sources, in_memory, unread);
  if (wanted.given.grid && wanted.given.block) // the user has said what the host code does not show
    for (const auto [kernel, own] : llvm::zip_equal(chosen.kernels, launches))
      std::ranges::replace(own, unseen_launch(*kernel), launch{});
  name_files_as_given(launches, sources);
  verify_chosen(programs, chosen, launches, of_host, wanted, in_parallel, parts);
  for (const auto [input, part] : llvm::zip_equal(sources, parts))
    if (!unread.empty() && input.language != ir::language::opencl)
      withhold_proofs(unread.front(), part);
  return parts;
}

llvm::Expected<results> verify_sources(llvm::ArrayRef<frontend::source> sources, const frontend::overlay &in_memory,
                                       const request &wanted) {
  llvm::Expected<std::vector<results>> parts = verify_parts(sources, in_memory, wanted, false);
  if (!parts)
    return parts.takeError();
  return merge(std::move(*parts));
}

results verify_programs(llvm::ArrayRef<ir::program> programs, const host::program &model,
                        llvm::ArrayRef<frontend::source> sources, const frontend::overlay &in_memory) {
  const selection chosen = select(programs, {});
  const host_contracts of_host(programs, sources, in_memory);
  std::vector<std::vector<launch>> launches;
  launches.reserve(chosen.kernels.size());
  for (const ir::kernel *each : chosen.kernels)
    launches.push_back(launches_of(model, *each));
  std::vector<results> parts(programs.size());
  verify_chosen(programs, chosen, of_host.has_launches() ? of_host.launches_of(chosen.kernels) : launches, of_host, {},
                share_effort, parts);
  return merge(std::move(parts));
}

} // namespace sheath::verify
