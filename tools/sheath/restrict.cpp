// sheath restrict
#include "sync_option.hpp"

#include "rewrite/output.hpp"

namespace sheath::tool {
namespace {

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags);

command restrict("restrict", "Rewrite SYCL into the restricted subset", "sheath restrict sycl/*.cpp -o restricted",
                 run);
source_options sources(restrict);
output_option output(restrict);
sync_option waits(restrict);

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags) {
  auto inputs = sources.read(compiler_flags);
  if (!inputs)
    return inputs.takeError();
  return rewrite::rewrite_into(output, std::move(*inputs), rewrite::restricting::passes({.sync = waits}));
}

} // namespace
} // namespace sheath::tool
