#include "codegen/spirv/opencl_c.hpp"

#include "codegen/spirv/assemble.hpp"
#include "codegen/spirv/mend.hpp"
#include "codegen/spirv/passes.hpp"
#include "ir/location.hpp"
#include "ir/normalise.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/Local.h>

namespace sheath::codegen {
namespace {

using namespace spirv;

constexpr const char *rule = "kernel.spirv";

bool is_kernel(const llvm::Function &function) {
  return !function.isDeclaration() && function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL;
}

/// Why a call that is left after inlining cannot be built, or nothing.
std::string problem_with(const llvm::CallBase &call) {
  const llvm::Function *callee = call.getCalledFunction();
  if (callee == nullptr)
    return "this call is not of a known function";
  const llvm::StringRef name = callee->getName();
  if (!callee->isDeclaration())
    return "this call of '" + llvm::demangle(name) + "' is recursive";
  if (name.starts_with("__enqueue_kernel") || name.starts_with("__get_kernel_") || name.contains("enqueue_marker") ||
      name.starts_with("__read_pipe") || name.starts_with("__write_pipe"))
    return "SPIR-V has pipes and device-side queues only with generic pointers";
  if (name.starts_with("_Z") || name.starts_with("__") || name == "printf" || callee->isIntrinsic())
    return "";
  return "'" + name.str() + "' is not defined; name the file that defines it too, and one output with -o";
}

llvm::Error check_calls(const ir::program &program) {
  std::vector<report::finding> found;
  for (const ir::kernel &kernel : program.kernels)
    for (const llvm::Instruction &each : llvm::instructions(*kernel.function))
      if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&each))
        if (std::string problem = problem_with(*call); !problem.empty())
          found.push_back({.rule = rule, .message = std::move(problem), .where = ir::location_of(each.getDebugLoc())});
  return found.empty() ? llvm::Error::success() : report::failure(std::move(found));
}

/// A block holds the address of its function, though each call names that by itself.
void erase_functions_of_blocks(llvm::Module &module) {
  for (llvm::Function &function : llvm::make_early_inc_range(module)) {
    if (function.isDeclaration() || is_kernel(function))
      continue;
    function.replaceAllUsesWith(llvm::Constant::getNullValue(function.getType()));
    function.eraseFromParent();
  }
}

/// A pointer of unknown origin gives a built-in an arm for every space. But a generic pointer never leads to constant
/// memory, and an atomic object is never private.
bool is_impossible(const llvm::CallBase &call) {
  const auto [name, spaces] = call.getCalledOperand()->getName().split('.');
  return name.contains("PU3AS4") && (spaces.contains("p2") || (name.contains("U7_Atomic") && spaces.starts_with("p0")));
}

void remove_impossible_calls(llvm::Function &kernel) {
  for (llvm::BasicBlock &block : kernel) {
    const auto found = llvm::find_if(block, [](const llvm::Instruction &each) {
      return llvm::isa<llvm::CallBase>(each) && is_impossible(llvm::cast<llvm::CallBase>(each));
    });
    if (found != block.end())
      llvm::changeToUnreachable(&*found);
  }
}

/// LLVM's back end cannot add one to an address in an initialiser.
bool has_tag(const llvm::Value &value) {
  return llvm::isa<llvm::ConstantAggregate, llvm::ConstantExpr>(value) &&
         (llvm::isa<llvm::AddOperator>(value) ||
          llvm::any_of(llvm::cast<llvm::User>(value).operands(), [](const llvm::Use &each) { return has_tag(*each); }));
}

} // namespace

llvm::Expected<std::string> build_opencl_c(ir::program &program, const std::string &llc) {
  llvm::Module &module = *program.module;
  for (llvm::Function &function : module)
    if (const llvm::DISubprogram *source = function.getSubprogram(); is_kernel(function))
      program.kernels.push_back({.function = &function,
                                 .name = function.getName().str(),
                                 .where = source != nullptr
                                              ? report::location{source->getFilename().str(), source->getLine()}
                                              : report::location{}});
  if (program.kernels.empty())
    return report::refusal(rule, "there is no kernel to build", {module.getSourceFileName()});
  if (llvm::Error error = ir::normalise(program))
    return error;
  if (llvm::Error error = check_calls(program))
    return error;
  erase_functions_of_blocks(module);
  llvm::StripDebugInfo(module);

  ir::pass_runner passes;
  for (llvm::Function &kernel : llvm::make_filter_range(module, is_kernel)) {
    mend_calls(kernel);
    expand_atomics(kernel);
    passes.run(kernel, "scalarizer");
    expand_intrinsics(kernel);
  }
  spaces::lower_to_tags(module, numbers);
  for (llvm::Function &kernel : llvm::make_filter_range(module, is_kernel)) {
    remove_impossible_calls(kernel);
    lower_atomics(kernel);
    expand_transfers(kernel);
    passes.run(kernel, "simplifycfg,lower-switch,fix-irreducible,unreachableblockelim");
    if (!split_values(kernel, splitting::unusual))
      return report::refusal(rule, "kernel " + kernel.getName() + " computes with integers that SPIR-V lacks",
                             {module.getSourceFileName()});
    make_addresses_plain(kernel);
  }
  passes.run(module, "globaldce");
  for (const llvm::GlobalVariable &variable : module.globals())
    if (variable.hasInitializer() && has_tag(*variable.getInitializer()))
      return report::refusal(rule,
                             "'" + variable.getName() +
                                 "' starts with a pointer to constant memory, which cannot be built; hold an index",
                             {module.getSourceFileName()});
  retarget(module);
  llvm::Expected<std::string> code = assemble(module, llc);
  if (!code)
    return report::refusal(rule, "this file cannot be built: " + llvm::toString(code.takeError()),
                           {module.getSourceFileName()});
  return code;
}

} // namespace sheath::codegen
