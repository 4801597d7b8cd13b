// `sheath verify` as a library call: source files in, verdicts out.
#pragma once

#include "frontend/source.hpp"
#include "report/render.hpp"
#include "verify/verify.hpp"

namespace sheath::host {
struct program;
}

namespace sheath::verify {

struct request {
  options given{};
  /// Verify only the kernels of these names. A name may lack its namespaces, and that of a template its arguments.
  std::vector<std::string> kernel_names{};
  bool assumes_for_project = false;      ///< so an assumption may be meant for kernels of other files
  llvm::raw_ostream *progress = nullptr; ///< a terminal, on which one line counts the kernels
};

struct results {
  std::vector<kernel_result> kernels{}; ///< one for each kernel or instance, in the order of the files
  /// About what has no verdict: a file that does not compile, or a kernel template with no instance.
  std::vector<report::finding> findings{};
};

/// Verifies the kernels of the files of one program, several at a time, with what its host code tells of their launches.
/// It fails if there is no kernel, if a name matches none, or if an assumption is malformed.
llvm::Expected<results> verify_sources(llvm::ArrayRef<frontend::source> sources, const frontend::overlay &in_memory,
                                       const request &wanted);

verdict worst_of(const kernel_result &kernel);

/// As `verify_sources`, for all the kernels of files that are compiled already. There may be none.
results verify_programs(llvm::ArrayRef<ir::program> programs, const host::program &model,
                        llvm::ArrayRef<frontend::source> sources, const frontend::overlay &in_memory);

/// Every finding, a table of verdicts with what they assume, and `kernels` for JSON.
report::result to_report(const results &found);

} // namespace sheath::verify
