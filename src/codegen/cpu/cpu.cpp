#include "codegen/cpu/cpu.hpp"

#include "codegen/cpu/atomics.hpp"
#include "codegen/cpu/entry.hpp"
#include "codegen/cpu/target.hpp"
#include "codegen/cpu/waits.hpp"
#include "ir/passes.hpp"

#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace sheath::codegen {
namespace {

using namespace cpu;

constexpr llvm::StringLiteral simplify = "sroa<modify-cfg>,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,lcssa";
constexpr llvm::StringLiteral tidy =
    "sroa<modify-cfg>,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(licm)";

} // namespace

llvm::Expected<std::vector<cpu_kernel>> build_for_cpu(ir::program &program, const cpu_options &options) {
  auto machine = host_machine(options.triple);
  if (!machine)
    return machine.takeError();
  retarget(*program.module, **machine, options);
  ir::pass_runner passes(machine->get());
  std::vector<cpu_kernel> built;
  for (ir::kernel &kernel : program.kernels) {
    const std::string name = kernel.function->getName().str();
    const work_item item = make_work_item(kernel);
    kernel.function = nullptr;
    set_level(*item.function, abi::cpu_level::baseline);
    if (options.optimisation > 0)
      passes.run(*item.function, simplify);
    mark_spin_loops(*item.function);
    resolve_scopes(*item.function);
    lower_unobserved_atomics(*item.function);
    const suspension waits = make_resumable(*item.function, options.optimisation > 0);
    const entry made = make_entry(kernel, item, {}, waits, nullptr);
    made.function->setName(name + ".baseline");
    made.function->setLinkage(llvm::GlobalValue::ExternalLinkage);
    if (options.optimisation > 0) {
      llvm::InlineFunctionInfo unused;
      std::ignore = llvm::InlineFunction(*made.item_call, unused);
      passes.run(*made.function, tidy);
    }
    cpu_kernel &result = built.emplace_back();
    result.symbols.fill(made.function->getName().str());
    result.scratch_per_item = scratch_per_item({}, waits);
  }
  passes.run(*program.module, "globaldce");
  std::string problems;
  llvm::raw_string_ostream out(problems);
  if (llvm::verifyModule(*program.module, &out))
    return llvm::createStringError("the CPU back end made invalid code: " + problems);
  return built;
}

} // namespace sheath::codegen
