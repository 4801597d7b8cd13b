#include "codegen/ptx/ptx.hpp"

#include "codegen/guards/guards.hpp"
#include "codegen/ptx/passes.hpp"
#include "codegen/tool.hpp"
#include "ir/passes.hpp"
#include "ir/pipes.hpp"
#include "spaces/lower.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

namespace sheath::codegen {
namespace {

/// What CUDA 12.9 and 13.0 both assemble. Older GPUs lack the memory model that SYCL's atomics need.
constexpr unsigned architectures[] = {75, 80, 86, 87, 89, 90, 100, 103, 120, 121};

/// A name that profilers show well, and that no other kernel of the module has.
std::string symbol_for(const ir::kernel &kernel, std::size_t number) {
  std::string symbol = "kernel" + std::to_string(number) + "_";
  for (const char c : llvm::StringRef(kernel.name).take_front(100))
    symbol += llvm::isAlnum(c) ? c : '_';
  if (kernel.function->hasFnAttribute(guards::tolerant_attribute))
    return symbol + "_tolerant";
  return kernel.function->hasFnAttribute(guards::fast_attribute) ? symbol + "_fast" : symbol;
}

/// The runtime never sends a GPU a kernel that has a pipe, so its code need only build.
void drop_if_piped(llvm::Function &kernel) {
  if (!ir::uses_pipes(kernel))
    return;
  kernel.deleteBody();
  llvm::ReturnInst::Create(kernel.getContext(), llvm::BasicBlock::Create(kernel.getContext(), "", &kernel));
}

void lower(const ir::kernel &kernel, const std::string &symbol) {
  const llvm::AttributeList of_variant = kernel.function->getAttributes();
  llvm::Function &entry = ptx::make_entry(kernel, symbol);
  for (const llvm::StringRef name : {guards::fast_attribute, guards::fall_back_attribute, guards::unchanging_attribute})
    if (of_variant.hasFnAttr(name))
      entry.addFnAttr(of_variant.getFnAttr(name));
  if (entry.hasFnAttribute(guards::fall_back_attribute)) { // it takes the groups that are too large for the others
    entry.addFnAttr("nvvm.maxntid", std::to_string(abi::max_group_size));
    entry.addFnAttr("nvvm.minctasm", "1"); // or ptxas spills to make room for a second group
  }
  ptx::lower_builtins(entry);
  ptx::lower_atomics(entry);
  ptx::lower_system_calls(entry);
}

bool prints(const llvm::Function &kernel) {
  const llvm::Function *print = kernel.getParent()->getFunction("printf");
  return print != nullptr && llvm::any_of(print->users(), [&](const llvm::User *user) {
           const auto *call = llvm::dyn_cast<llvm::Instruction>(user);
           return call != nullptr && call->getFunction() == &kernel;
         });
}

/// Parameters of more than 4 KiB, as a full closure has with its bounds, need PTX 8.1, and a failed check needs 7.8.
/// From sm_100 on both are given.
llvm::StringRef features_for(const llvm::Module &module, const ptx_options &options) {
  const auto has_large_closure = [](const llvm::Function &entry) {
    return entry.getCallingConv() == llvm::CallingConv::PTX_Kernel &&
           entry.getDataLayout().getTypeAllocSize(entry.getParamByValType(0)) + sizeof(abi::cuda_slice) > 4096;
  };
  if (options.oldest_architecture >= 100)
    return "";
  return llvm::any_of(module, has_large_closure) ? "+ptx81" : "+ptx78";
}

/// ptxas 12.9 computes `neg.s16` and `abs.s16` in 32 bits, and forgets to wrap the result of -32768. LLVM's back end
/// makes these of other operations too, so they are replaced in its text.
std::string without_narrow_negation(llvm::StringRef ptx) {
  std::string text;
  for (const llvm::StringRef line : llvm::split(ptx, '\n')) {
    llvm::StringRef operands = line.trim().rtrim(';');
    if (operands.consume_front("neg.s16")) {
      text += ("\tmul.lo.s16" + operands + ", -1;\n").str();
    } else if (operands.consume_front("abs.s16")) {
      const auto [result, value] = operands.split(',');
      text += ("\t{ .reg .b32 w; cvt.s32.s16 w," + value + "; abs.s32 w, w; cvt.u16.u32" + result + ", w; }\n").str();
    } else {
      text.append(line).push_back('\n');
    }
  }
  return text;
}

llvm::Expected<std::string> write_ptx(llvm::Module &module, const ptx_options &options) {
  std::string problem;
  const llvm::Target *target = llvm::TargetRegistry::lookupTarget(module.getTargetTriple(), problem);
  if (target == nullptr)
    return llvm::createStringError(problem);
  llvm::TargetOptions target_options;
  target_options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  const std::unique_ptr<llvm::TargetMachine> machine(target->createTargetMachine(
      module.getTargetTriple(), "sm_" + std::to_string(options.oldest_architecture), features_for(module, options),
      target_options, std::nullopt, std::nullopt, llvm::CodeGenOptLevel::Aggressive));

  ptx::optimise(module, *machine, options.optimisation);
  spaces::lower_to_generic(module, {.global = 1, .local = 3, .constant = 4, .own = 5},
                           [](const llvm::Function &each) { return each.hasKernelCallingConv(); });

  llvm::SmallString<0> text;
  llvm::raw_svector_ostream out(text);
  llvm::legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, out, nullptr, llvm::CodeGenFileType::AssemblyFile))
    return llvm::createStringError("LLVM cannot write PTX");
  passes.run(module);
  return without_narrow_negation(text);
}

llvm::Expected<std::string> assemble(const std::string &ptx, unsigned architecture, const ptx_options &options) {
  const std::string name = "sm_" + std::to_string(architecture);
  llvm::Expected<tool_result> ran = run_tool(options.ptxas, {"ptxas", "--gpu-name", name, "--fmad", "false"}, ptx);
  if (!ran)
    return ran.takeError();
  if (!ran->has_succeeded)
    return report::refusal("kernel.assembler", "ptxas cannot build the kernels for " + name + ": " + ran->text);
  return std::move(ran->text);
}

} // namespace

bool is_known_architecture(unsigned architecture) { return llvm::is_contained(architectures, architecture); }

llvm::Expected<cuda_module> build_for_cuda(ir::program &program, const ptx_options &options) {
  llvm::Module &module = *program.module;
  llvm::StripDebugInfo(module); // kernels are debugged on the CPU

  cuda_module result;
  for (const ir::kernel &kernel : program.kernels) {
    cuda_kernel built{.symbol = symbol_for(kernel, result.kernels.size()), .prints = prints(*kernel.function)};
    drop_if_piped(*kernel.function);
    lower(kernel, built.symbol);
    result.kernels.push_back(std::move(built));
  }
  ir::pass_runner().run(module, "function(scalarizer,early-cse)"); // libdevice takes no vectors
  if (llvm::Error error = ptx::link_maths(module, options.libdevice))
    return error;

  llvm::Expected<std::string> text = write_ptx(module, options);
  if (!text)
    return text.takeError();
  for (const unsigned architecture : options.machine_architectures) {
    llvm::Expected<std::string> code = assemble(*text, architecture, options);
    if (!code)
      return code.takeError();
    result.codes.push_back({architecture, false, std::move(*code)});
  }
  result.codes.push_back({options.oldest_architecture, true, std::move(*text)});
  return result;
}

} // namespace sheath::codegen
