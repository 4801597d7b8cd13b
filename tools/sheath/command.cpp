#include "command.hpp"

#include "rewrite/plain_c.hpp"

namespace cl = llvm::cl;

namespace sheath::tool {

command::command(llvm::StringRef name, llvm::StringRef job, llvm::StringRef example_line, action work)
    : options(name, job), example(example_line), run(work),
      configuration("config", cl::sub(options), cl::value_desc("FILE"),
                    cl::desc("Take options from here, or from `none` (default: the nearest sheath.yaml)")),
      format_("format", cl::sub(options), cl::desc("How results and errors are printed"),
              cl::values(clEnumValN(report::format::text, "text", "As a compiler prints them (default)"),
                         clEnumValN(report::format::json, "json", "JSON"),
                         clEnumValN(report::format::sarif, "sarif", "SARIF 2.1.0"))) {
  all().push_back(this);
}

std::vector<command *> &command::all() {
  static std::vector<command *> commands;
  return commands;
}

source_options::source_options(command &owner)
    : files_(cl::Positional, cl::sub(owner.options), cl::desc("FILE... [-- COMPILER FLAGS]")),
      build_directory_("p", cl::sub(owner.options), cl::value_desc("BUILD_DIR"),
                       cl::desc("Read the files and their flags from compile_commands.json")) {}

llvm::Expected<std::vector<frontend::source>> source_options::read(llvm::ArrayRef<std::string> compiler_flags) const {
  const std::vector<std::string> files(files_.begin(), files_.end());
  if (!build_directory_.empty())
    return rewrite::with_plain_c_marked(frontend::sources_from_database(build_directory_, files, compiler_flags));
  if (files.empty())
    return report::refusal("usage", "no input: name source files, or a build folder with -p");
  return rewrite::with_plain_c_marked(frontend::sources_from_files(files, compiler_flags));
}

output_option::output_option(command &owner)
    : opt("o", cl::sub(owner.options), cl::Required, cl::value_desc("DIR"), cl::desc("The folder to write")) {}

} // namespace sheath::tool
