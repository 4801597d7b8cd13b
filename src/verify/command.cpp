#include "verify/command.hpp"

#include "frontend/kernels.hpp"
#include "verify/effort.hpp"
#include "verify/host_launches.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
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
  return full.ends_with(ending) || llvm::StringRef(full).split('<').first.ends_with(ending) ||
         (kernel.function != nullptr && kernel.function->getName() == wanted);
}

/// The files' kernels, and what went wrong with the others.
struct compiled {
  std::vector<ir::program> programs;
  std::vector<report::finding> refusals;
};

compiled compile_all(llvm::ArrayRef<frontend::source> sources, const frontend::overlay &in_memory) {
  compiled all{std::vector<ir::program>(sources.size()), {}};
  std::vector<std::vector<report::finding>> refusals(sources.size());
  in_parallel(sources.size(), [&](std::size_t index) {
    if (llvm::Error error = frontend::compile_kernels(sources[index], in_memory).moveInto(all.programs[index]))
      refusals[index] = report::findings_of(std::move(error));
  });
  for (const std::vector<report::finding> &each : refusals)
    llvm::append_range(all.refusals, each);
  return all;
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
  std::vector<const ir::kernel *> patterns; ///< templates that no file instantiates
};

selection select(llvm::ArrayRef<ir::program> programs, llvm::ArrayRef<std::string> names) {
  const auto is_wanted = [&](const ir::kernel &kernel) {
    return names.empty() || llvm::any_of(names, [&](const std::string &name) { return is_called(kernel, name); });
  };
  selection chosen;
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

llvm::Error check_selection(const selection &chosen, const compiled &all, llvm::ArrayRef<frontend::source> sources,
                            llvm::ArrayRef<std::string> names) {
  std::vector<report::finding> refusals = all.refusals;
  for (const std::string &name : names) {
    if (llvm::any_of(llvm::concat<const ir::kernel *const>(chosen.kernels, chosen.patterns),
                     [&](const ir::kernel *kernel) { return is_called(*kernel, name); }))
      continue;
    constexpr std::size_t most_names = 30;
    std::vector<llvm::StringRef> known;
    for (const ir::kernel *kernel : select(all.programs, {}).kernels)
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

template <typename element>
void append_new(std::vector<element> &list, const std::vector<element> &more) {
  for (const element &each : more)
    if (!llvm::is_contained(list, each))
      list.push_back(each);
}

/// A kernel in a header is compiled with each file that includes it, but is listed once.
std::vector<kernel_result> merge_repeats(std::vector<kernel_result> all, llvm::ArrayRef<const ir::kernel *> kernels) {
  std::vector<kernel_result> merged;
  std::map<std::tuple<llvm::StringRef, unsigned, unsigned>, std::pair<std::size_t, const llvm::Module *>> firsts;
  for (auto [result, kernel] : llvm::zip_equal(all, kernels)) {
    const llvm::Module *module = kernel->function->getParent();
    const auto [index, first_module] =
        firsts.try_emplace({kernel->name, result.where.line, result.where.column}, merged.size(), module).first->second;
    if (first_module == module || (merged[index].where.file != result.where.file &&
                                   !llvm::sys::fs::equivalent(merged[index].where.file, result.where.file))) {
      merged.push_back(std::move(result));
      continue;
    }
    kernel_result &first = merged[index];
    first.race = std::max(first.race, result.race);
    first.divergence = std::max(first.divergence, result.divergence);
    first.bounds = std::max(first.bounds, result.bounds);
    first.contract = std::max(first.contract, result.contract);
    append_new(first.assumes, result.assumes);
    append_new(first.findings, result.findings);
  }
  return merged;
}

/// `run` calls its second argument for each kernel's number.
results verify_chosen(const selection &chosen, llvm::ArrayRef<std::vector<launch>> launches, const request &wanted,
                      llvm::function_ref<void(std::size_t, llvm::function_ref<void(std::size_t)>)> run) {
  std::vector<kernel_result> verdicts(chosen.kernels.size());
  std::mutex terminal;
  std::size_t done = 0;
  run(verdicts.size(), [&](std::size_t index) {
    verdicts[index] = verify_kernel(*chosen.kernels[index], launches[index], wanted.given);
    for (const launch &each : launches[index])
      append_new(verdicts[index].assumes, each.assumes);
    const std::scoped_lock lock(terminal);
    if (wanted.progress != nullptr)
      *wanted.progress << "\rVerified " << ++done << " of " << verdicts.size() << " kernels";
  });
  if (wanted.progress != nullptr)
    *wanted.progress << "\r\033[K";

  results found{merge_repeats(std::move(verdicts), chosen.kernels)};
  for (const ir::kernel *pattern : chosen.patterns)
    found.findings.push_back(without_instance(*pattern, report::severity::undecided));
  return found;
}

} // namespace

llvm::Expected<results> verify_sources(llvm::ArrayRef<frontend::source> sources, const frontend::overlay &in_memory,
                                       const request &wanted) {
  const compiled all = compile_all(sources, in_memory);
  const selection chosen = select(all.programs, wanted.kernel_names);
  if (llvm::Error error = check_selection(chosen, all, sources, wanted.kernel_names))
    return error;
  if (llvm::Error error = check_assumptions(wanted.given, chosen.kernels))
    return error;

  results found = verify_chosen(chosen, launches_of(chosen.kernels, sources, in_memory), wanted, in_parallel);
  found.findings.insert(found.findings.begin(), all.refusals.begin(), all.refusals.end());
  return found;
}

results verify_programs(llvm::ArrayRef<ir::program> programs, const host::program &model) {
  const selection chosen = select(programs, {});
  std::vector<std::vector<launch>> launches;
  launches.reserve(chosen.kernels.size());
  for (const ir::kernel *each : chosen.kernels)
    launches.push_back(launches_of(model, *each));
  return verify_chosen(chosen, launches, {}, share_effort);
}

} // namespace sheath::verify
