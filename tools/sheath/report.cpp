// sheath report
#include "project_options.hpp"

#include "verify/result_files.hpp"

namespace cl = llvm::cl;

namespace sheath::tool {
namespace {

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags);

command self("report", "Merge the result files of `sheath verify --results`",
             "sheath report results -p build --format sarif", run);
cl::list<std::string> paths(cl::Positional, cl::sub(self.options), cl::value_desc("PATH"), cl::desc("PATH..."));
cl::opt<std::string> build_directory("p", cl::sub(self.options), cl::value_desc("BUILD_DIR"),
                                     cl::desc("Expect a result for each file of compile_commands.json"));
baseline_options baseline(self);

llvm::Expected<report::result> merge() {
  std::vector<frontend::source> expected;
  if (!build_directory.empty())
    if (llvm::Error error = frontend::sources_from_database(build_directory, {}, {}).moveInto(expected))
      return error;
  llvm::Expected<verify::results> found = verify::read_results(paths, expected);
  if (!found)
    return found.takeError();
  return verify::to_report(*found);
}

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> /*compiler_flags*/) { return baseline.around(merge); }

} // namespace
} // namespace sheath::tool
