#include "harden/test/test.hpp"

#include "frontend/toolchain.hpp"
#include "harden/devices.hpp"
#include "harden/test/build.hpp"
#include "harden/test/compare.hpp"
#include "harden/test/judge.hpp"
#include "harden/test/run.hpp"
#include "report/digest.hpp"
#include "report/temporary.hpp"
#include "rewrite/cmake_lists.hpp"
#include "rewrite/migrate/migrate.hpp"

#include <sheath/runtime.hpp>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <cmath>
#include <filesystem>
#include <future>

namespace sheath::harden {
namespace {

struct plan {
  comparison_rules rules{};
  std::vector<invocation> calls{};
};

llvm::Expected<plan> plan_of(const test_options &asked) {
  plan parsed{.rules = {.allowed = {asked.relative_tolerance, asked.absolute_tolerance}}};
  for (const double bound : {asked.relative_tolerance, asked.absolute_tolerance})
    if (!std::isfinite(bound) || bound < 0)
      return report::refusal("usage", "a tolerance is a number that is not negative, such as 1e-6");
  for (const std::string &pattern : asked.ignored)
    if (std::string problem; !parsed.rules.ignored.emplace_back(pattern).isValid(problem))
      return report::refusal("usage", "--test-ignore '" + pattern + "' is no POSIX regular expression: " + problem);
  for (const std::string &text : asked.arrays)
    if (llvm::Error error = parse_array_format(text).moveInto(parsed.rules.arrays.emplace_back()))
      return error;
  for (const std::string &line : asked.command_lines)
    if (llvm::Error error = parse_invocation(line, asked.inputs).moveInto(parsed.calls.emplace_back()))
      return error;
  return parsed;
}

/// nvcc builds the original where it can run. Elsewhere a plain migration stands in for it.
llvm::Expected<std::string> build_original(rewrite::tree program, const std::string &folder, std::string &method) {
  const llvm::ErrorOr<std::string> nvcc = llvm::sys::findProgramByName("nvcc");
  if (has_cuda(program) && nvcc && runtime::device_at(runtime::backend::cuda, 0) != nullptr) {
    method = "built by nvcc " + cuda_tool_version(*nvcc);
    return build(program, *nvcc, folder);
  }
  method = has_cuda(program) ? "as a plain migration, for want of a GPU or of nvcc" : "built by sheath++";
  if (auto notes = rewrite::run_passes(program, rewrite::migrate::passes()); !notes)
    return notes.takeError();
  return build(program, frontend::installed("bin/sheath++"), folder);
}

struct executables {
  std::string original{}, hardened{};
};

llvm::Expected<executables> build_both(const rewrite::tree &original, const rewrite::tree &hardened,
                                       const std::string &scratch, std::string &method) {
  auto second = std::async(std::launch::async,
                           [&] { return build(hardened, frontend::installed("bin/sheath++"), scratch + "/hardened"); });
  executables built;
  llvm::Error first_failure = build_original(original, scratch + "/original", method).moveInto(built.original);
  std::vector<report::finding> failures = report::findings_of(second.get().moveInto(built.hardened));
  if (first_failure)
    return first_failure;
  if (failures.empty())
    return built;
  failures.front().level = report::severity::internal; // the original builds, so the fault is a rewriter's
  return report::failure(std::move(failures));
}

std::map<std::string, std::string> digests_of(const invocation &call) {
  std::map<std::string, std::string> digests;
  for (const std::filesystem::path path : call.inputs)
    if (const auto bytes = llvm::MemoryBuffer::getFile(path.native()))
      digests[path.lexically_relative(rewrite::absolute_path("."))] = report::digest((*bytes)->getBuffer());
  return digests;
}

llvm::Error run_both(const executables &programs, const invocation &call, const comparison_rules &rules,
                     const std::string &scratch, test_record &record) {
  observations seen;
  const auto run = [&](const std::string &program, outputs &into) {
    return run_in_copy(program, call, scratch, record.asked.seconds).moveInto(into);
  };
  if (llvm::Error error = run(programs.original, seen.original))
    return error;
  if (llvm::Error error = run(programs.hardened, seen.hardened))
    return error;
  if (needs_second_run(seen, rules))
    if (llvm::Error error = run(programs.original, seen.original_again.emplace()))
      return error;
  judge(seen, rules, record.runs.back(), record.findings);
  return llvm::Error::success();
}

} // namespace

llvm::Error check_test_options(const test_options &asked, const rewrite::tree &original) {
  if (asked.command_lines.empty()) {
    const bool is_plain = asked.inputs.empty() && asked.ignored.empty() && asked.arrays.empty() &&
                          asked.relative_tolerance == 0 && asked.absolute_tolerance == 0;
    return is_plain ? llvm::Error::success()
                    : report::refusal("usage", "the --test-... options need --test with the program's arguments");
  }
  const auto is_main = [&](const auto &input) { return rewrite::defines_main(original.files.at(input.path).text); };
  if (llvm::count_if(original.sources, is_main) != 1)
    return report::refusal("usage", "--test needs one whole program: name exactly one file that defines main");
  return plan_of(asked).takeError();
}

llvm::Expected<test_record> test_back_to_back(const test_options &asked, const rewrite::tree &original,
                                              const rewrite::tree &hardened) {
  test_record record{asked};
  if (asked.command_lines.empty())
    return record;
  llvm::Expected<plan> parsed = plan_of(asked);
  if (!parsed)
    return parsed.takeError();
  llvm::Expected<device_survey> devices = survey_devices(false);
  if (!devices)
    return devices.takeError();
  if (*devices->why_no_default != '\0')
    return report::refusal("test.device", devices->why_no_default);
  record.device = devices->chosen.name;

  llvm::Expected<report::temporary_folder> scratch = report::make_temporary_folder();
  if (!scratch)
    return scratch.takeError();
  const std::string &folder = **scratch;
  llvm::Expected<executables> programs = build_both(original, hardened, folder, record.original);
  if (!programs)
    return programs.takeError();
  for (const auto [line, call] : llvm::zip(asked.command_lines, parsed->calls)) {
    record.runs.push_back({line, digests_of(call)});
    if (llvm::Error error = run_both(*programs, call, parsed->rules, folder, record))
      return error;
  }
  return record;
}

} // namespace sheath::harden
