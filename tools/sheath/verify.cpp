// sheath verify
#include "options.hpp"
#include "project_options.hpp"

#include "rewrite/emit_contracts.hpp"
#include "verify/result_files.hpp"

#include <llvm/ADT/StringExtras.h>

namespace cl = llvm::cl;

namespace sheath::tool {
namespace {

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags);

command self("verify", "Prove CUDA, OpenCL C or SYCL kernels free of races, divergent barriers and overruns",
             "sheath verify reduce.cu --block 256 --assume 'n > 0' -- -Iinclude", run);
source_options inputs(self);
cache_option keeping(self);
baseline_options baseline(self);
cl::list<std::string> kernels("kernel", cl::sub(self.options), cl::value_desc("NAME"),
                              cl::desc("Verify only this kernel; may be repeated"));
cl::opt<std::string> grid("grid", cl::sub(self.options), cl::value_desc("X[,Y[,Z]]"),
                          cl::desc("The number of work-groups (default: as the host code says, or any)"));
cl::opt<std::string> block("block", cl::sub(self.options), cl::value_desc("X[,Y[,Z]]"),
                           cl::desc("The work-items in a group (default: as the host code says, or any)"));
cl::opt<std::uint64_t> shared("shared", cl::sub(self.options), cl::value_desc("BYTES"),
                              cl::desc("The size of dynamic shared memory"));
cl::list<std::string> assumptions("assume", cl::sub(self.options), cl::value_desc("EXPR"),
                                  cl::desc("A fact about parameters and sizes, in C; may be repeated"));
cl::opt<bool> explain("explain", cl::sub(self.options), cl::desc("Print each kernel's permissions, phase by phase"));
cl::opt<bool> emits("emit-contracts", cl::sub(self.options),
                    cl::desc("Print the file with the inferred permissions written out as contracts"));
cl::opt<std::string> output("o", cl::sub(self.options), cl::value_desc("DIR"),
                            cl::desc("With --emit-contracts, the folder to write the files to"));
cl::opt<std::string> result_folder("results", cl::sub(self.options), cl::value_desc("DIR"),
                                   cl::desc("Also write a result file for each source file, for `sheath report`"));

/// GPUs allow 1,024 work-items in a group, but OpenCL's other devices may allow many more.
constexpr std::uint32_t largest_group = 1 << 20;

using extents = std::optional<std::array<std::uint32_t, 3>>;

llvm::Expected<extents> read_extents(const cl::opt<std::string> &option, std::uint32_t most) {
  if (option.getNumOccurrences() == 0)
    return extents();
  std::array<std::uint32_t, 3> sizes{1, 1, 1};
  std::size_t axis = 0;
  for (const llvm::StringRef word : llvm::split(option, ',')) {
    if (axis == sizes.size() || word.trim().getAsInteger(10, sizes[axis]) || sizes[axis] == 0 || sizes[axis] > most)
      return report::refusal("usage", "--" + option.ArgStr + " takes one to three numbers from 1 to " +
                                          llvm::Twine(most) + ", such as 16,16, not '" + option + "'");
    ++axis;
  }
  return sizes;
}

llvm::Expected<report::result> examine(llvm::ArrayRef<std::string> compiler_flags) {
  verify::request wanted{.given = {.assumptions = assumptions, .explain = explain},
                         .kernel_names = kernels,
                         .assumes_for_project = is_from_configuration(assumptions),
                         .progress = llvm::errs().is_displayed() ? &llvm::errs() : nullptr};
  if (llvm::Error error = read_extents(grid, std::numeric_limits<std::int32_t>::max()).moveInto(wanted.given.grid))
    return error;
  if (llvm::Error error = read_extents(block, largest_group).moveInto(wanted.given.block))
    return error;
  if (const extents &items = wanted.given.block; items && 1.0 * (*items)[0] * (*items)[1] * (*items)[2] > largest_group)
    return report::refusal("usage", "a group has at most " + llvm::Twine(largest_group) + " work-items, but --block " +
                                        block + " asks for more");
  if (shared.getNumOccurrences() != 0)
    wanted.given.shared_bytes = shared;

  if (emits ? !result_folder.empty() : !output.empty())
    return report::refusal("usage", "-o needs --emit-contracts, which does not go with --results");
  if (!result_folder.empty() && !kernels.empty())
    return report::refusal("usage", "a result file has all the kernels of its source; leave out --kernel or --results");

  llvm::Expected<std::vector<frontend::source>> sources = inputs.read(compiler_flags);
  if (!sources)
    return sources.takeError();
  if (emits)
    return rewrite::emit_contracts(*sources, wanted, output);
  llvm::Expected<verify::results> found = result_folder.empty() ? verify::verify_sources(*sources, {}, wanted)
                                                                : verify::verify_into(result_folder, *sources, wanted);
  if (!found)
    return found.takeError();
  return verify::to_report(*found);
}

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags) {
  keeping.apply();
  return baseline.around([&] { return examine(compiler_flags); });
}

} // namespace
} // namespace sheath::tool
