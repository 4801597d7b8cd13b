// sheath spaces
#include "command.hpp"

#include "frontend/kernels.hpp"
#include "spaces/explain.hpp"

namespace sheath::tool {
namespace {

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags);

command self("spaces", "Show the address spaces that pointers lead to, in CUDA, OpenCL C or SYCL",
             "sheath spaces blur.cu -- -Iinclude", run);
source_options inputs(self);

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags) {
  llvm::Expected<std::vector<frontend::source>> sources = inputs.read(compiler_flags);
  if (!sources)
    return sources.takeError();
  spaces::explanation found;
  for (const frontend::source &each : *sources)
    if (llvm::Expected<ir::program> program = frontend::compile_functions(each))
      spaces::explain(*program, found);
    else
      llvm::append_range(found.findings, report::findings_of(program.takeError()));
  return spaces::to_report(std::move(found));
}

} // namespace
} // namespace sheath::tool
