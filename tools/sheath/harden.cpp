// sheath harden
#include "policy_options.hpp"
#include "project_options.hpp"
#include "sync_option.hpp"
#include "test_options.hpp"

#include "harden/harden.hpp"

namespace cl = llvm::cl;

namespace sheath::tool {
namespace {

using rewrite::memory_model;

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags);

command hardening("harden", "Turn CUDA into restricted, proved SYCL: every stage, in order",
                  "sheath harden kernels.cu main.cpp -o hardened", run);
source_options sources(hardening);
cache_option keeping(hardening);
baseline_options baseline(hardening);
output_option output(hardening);
sync_option waits(hardening);
policy_options accepted(hardening);
test_options test(hardening);
cl::opt<memory_model>
    memory("memory", cl::sub(hardening.options), cl::desc("Where buffers live"), cl::init(memory_model::automatic),
           cl::values(clEnumValN(memory_model::automatic, "auto", "Chosen for each buffer (default)"),
                      clEnumValN(memory_model::traditional, "traditional", "Where the input has them"),
                      clEnumValN(memory_model::zero_copy, "zero-copy", "In host memory that kernels reach"),
                      clEnumValN(memory_model::unified, "unified", "In memory that migrates")));

/// An option, and the name of its value.
template <class Choice>
std::pair<std::string, std::string> setting_of(cl::opt<Choice> &option) {
  unsigned index = 0;
  while (static_cast<const cl::OptionValue<Choice> &>(option.getParser().getOptionValue(index)).getValue() != option)
    ++index;
  return {"--" + option.ArgStr.str(), option.getParser().getOption(index).str()};
}

llvm::Expected<report::result> examine(llvm::ArrayRef<std::string> compiler_flags) {
  llvm::Expected<rules::policy> policy = accepted.read();
  if (!policy)
    return policy.takeError();
  auto inputs = sources.read(compiler_flags);
  if (!inputs)
    return inputs.takeError();
  return harden::harden(std::move(*inputs), output,
                        {.memory = memory,
                         .restrictions = {.sync = waits, .seals = true},
                         .accepted = std::move(*policy),
                         .test = test.read(),
                         .settings = {setting_of(memory), setting_of(waits)}});
}

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags) {
  keeping.apply();
  return baseline.around([&] { return examine(compiler_flags); });
}

} // namespace
} // namespace sheath::tool
