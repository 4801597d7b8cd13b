// sheath model
#include "command.hpp"

#include "rewrite/model/model.hpp"

namespace cl = llvm::cl;

namespace sheath::tool {
namespace {

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags);

command model("model", "Prepare a Simulink model or a MATLAB function for code generation",
              "sheath model lanes.slx -o prepared", run);
cl::list<std::string> files(cl::Positional, cl::sub(model.options), cl::desc("FILE"));
cl::opt<std::string> output("o", cl::sub(model.options), cl::value_desc("DIR"),
                            cl::desc("The folder for a changed copy and a configuration script"));

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags) {
  if (files.size() != 1 || !compiler_flags.empty())
    return report::refusal("usage", "name one .m or .slx file, and no compiler flags");
  return rewrite::model::prepare_file(files.front(), output.getNumOccurrences() != 0 ? std::optional(output.getValue())
                                                                                     : std::nullopt);
}

} // namespace
} // namespace sheath::tool
