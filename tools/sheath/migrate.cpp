// sheath migrate
#include "command.hpp"

#include "rewrite/migrate/mappings.hpp"
#include "rewrite/migrate/migrate.hpp"
#include "rewrite/output.hpp"

namespace cl = llvm::cl;

namespace sheath::tool {
namespace {

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags);

command migrate("migrate", "Translate CUDA to SYCL 2020", "sheath migrate kernels.cu main.cpp -o sycl", run);
source_options sources(migrate);
cl::opt<std::string> output("o", cl::sub(migrate.options), cl::value_desc("DIR"), cl::desc("The folder to write"));
cl::opt<bool> dry_run("dry-run", cl::sub(migrate.options),
                      cl::desc("Write nothing; list what the program uses, and what cannot be translated"));
cl::opt<bool> mappings("mappings", cl::sub(migrate.options), cl::desc("List what each of CUDA's names becomes"));

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags) {
  if (mappings)
    return report::result{.summary = rewrite::migrate::mapping_tables()};
  auto inputs = sources.read(compiler_flags);
  if (!inputs)
    return inputs.takeError();
  if (dry_run)
    return rewrite::migrate::survey(std::move(*inputs));
  return rewrite::rewrite_into(output, std::move(*inputs), rewrite::migrate::checked_passes());
}

} // namespace
} // namespace sheath::tool
