// sheath harden
#include "policy_options.hpp"
#include "sync_option.hpp"

#include "rewrite/harden.hpp"

namespace cl = llvm::cl;

namespace sheath::tool {
namespace {

using rewrite::memory_model;

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags);

command harden("harden", "Turn CUDA into restricted, proved SYCL: every stage, in order",
               "sheath harden kernels.cu main.cpp -o hardened", run);
source_options sources(harden);
output_option output(harden);
sync_option waits(harden);
policy_options accepted(harden);
cl::opt<memory_model>
    memory("memory", cl::sub(harden.options), cl::desc("Where buffers live"), cl::init(memory_model::automatic),
           cl::values(clEnumValN(memory_model::automatic, "auto", "Chosen for each buffer (default)"),
                      clEnumValN(memory_model::traditional, "traditional", "Where the input has them"),
                      clEnumValN(memory_model::zero_copy, "zero-copy", "In host memory that kernels reach"),
                      clEnumValN(memory_model::unified, "unified", "In memory that migrates")));

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags) {
  llvm::Expected<rules::policy> policy = accepted.read();
  if (!policy)
    return policy.takeError();
  auto inputs = sources.read(compiler_flags);
  if (!inputs)
    return inputs.takeError();
  return rewrite::harden(
      std::move(*inputs), output,
      {.memory = memory, .restrictions = {.sync = waits, .seals = true}, .accepted = std::move(*policy)});
}

} // namespace
} // namespace sheath::tool
