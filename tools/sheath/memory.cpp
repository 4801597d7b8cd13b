// sheath memory
#include "command.hpp"

#include "rewrite/memory/memory.hpp"
#include "rewrite/output.hpp"

namespace cl = llvm::cl;

namespace sheath::tool {
namespace {

using rewrite::memory_model;

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags);

command memory("memory", "Change a CUDA program's memory model",
               "sheath memory model.cu main.cpp -o mapped --to zero-copy", run);
source_options sources(memory);
output_option output(memory);
cl::opt<memory_model> wanted(
    "to", cl::sub(memory.options), cl::Required, cl::desc("The new memory model"),
    cl::values(clEnumValN(memory_model::zero_copy, "zero-copy", "Kernels use the host's objects, in mapped memory"),
               clEnumValN(memory_model::unified, "unified", "Kernels use the host's objects, in managed memory"),
               clEnumValN(memory_model::automatic, "auto", "Chosen for each buffer")));

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags) {
  auto inputs = sources.read(compiler_flags);
  if (!inputs)
    return inputs.takeError();
  if (llvm::none_of(*inputs, [](const frontend::source &each) { return each.language == ir::language::cuda; }))
    return report::refusal("usage", "no CUDA file given: name a .cu file, or the language with `-- -x cuda`");
  return rewrite::rewrite_into(output, std::move(*inputs), rewrite::change_memory_checked(wanted));
}

} // namespace
} // namespace sheath::tool
