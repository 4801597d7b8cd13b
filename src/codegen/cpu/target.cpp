#include "codegen/cpu/target.hpp"

#include "ir/maths.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

namespace sheath::codegen::cpu {
namespace {

void drop_target_attributes(llvm::Function &function) {
  function.setCallingConv(llvm::CallingConv::C);
  for (const llvm::StringRef name : {"target-cpu", "target-features", "tune-cpu", "frame-pointer"})
    function.removeFnAttr(name);
}

/// A kernel has no `errno`, so a maths function touches no memory but what its arguments point to.
void describe_maths_function(llvm::Function &function) {
  const bool has_pointers = llvm::any_of(function.args(), [](auto &each) { return each.getType()->isPointerTy(); });
  function.setMemoryEffects(has_pointers ? llvm::MemoryEffects::argMemOnly() : llvm::MemoryEffects::none());
  function.setDoesNotThrow();
  function.setWillReturn();
  function.setNotConvergent();
}

/// glibc's `cbrt` is off by three units in the last place, where SYCL allows two. Its `cbrtl` has bits to spare.
void refine_cube_root(llvm::Module &module) {
  llvm::Function *coarse = module.getFunction("cbrt");
  if (coarse == nullptr || !coarse->isDeclaration())
    return;
  llvm::Function *fine = make_helper(module, coarse->getFunctionType(), "sheath.cbrt", abi::cpu_level::baseline);
  describe_maths_function(*fine);
  coarse->replaceAllUsesWith(fine);
  llvm::LLVMContext &context = module.getContext();
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(context, "entry", fine));
  llvm::Type *wide =
      module.getTargetTriple().isX86() ? llvm::Type::getX86_FP80Ty(context) : llvm::Type::getFP128Ty(context);
  llvm::Value *root =
      builder.CreateCall(module.getOrInsertFunction("cbrtl", wide, wide), builder.CreateFPExt(fine->getArg(0), wide));
  builder.CreateRet(builder.CreateFPTrunc(root, builder.getDoubleTy()));
}

void adapt(llvm::Instruction &instruction) {
  if (llvm::isa<llvm::FPMathOperator>(instruction)) {
    instruction.setHasAllowContract(false);
    instruction.setMetadata(llvm::LLVMContext::MD_fpmath, nullptr);
  }
  if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    call->setCallingConv(llvm::CallingConv::C);
    call->removeFnAttr(llvm::Attribute::Convergent); // the callee's declaration says so where it matters
  }
}

} // namespace

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> host_machine(const llvm::Triple &triple) {
  llvm::InitializeNativeTarget();
  std::string problem;
  const llvm::Target *target = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr || !(triple.getArch() == llvm::Triple::x86_64 || triple.getArch() == llvm::Triple::aarch64))
    return report::refusal("usage.target", "kernels cannot be built for the CPU of '" + triple.str() + "'");
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(triple, "", "", {}, llvm::Reloc::PIC_));
}

void retarget(llvm::Module &module, const llvm::TargetMachine &machine, const cpu_options &options) {
  module.setTargetTriple(options.triple);
  module.setDataLayout(machine.createDataLayout());
  if (!options.debug_info)
    llvm::StripDebugInfo(module);
  for (llvm::Function &function : module) {
    drop_target_attributes(function);
    if (function.isDeclaration() && ir::is_maths_function(function.getName()))
      describe_maths_function(function);
    llvm::for_each(llvm::instructions(function), adapt);
  }
  refine_cube_root(module);
}

void set_level(llvm::Function &function, abi::cpu_level level) {
  if (!function.getParent()->getTargetTriple().isX86())
    return;
  constexpr llvm::StringRef processors[] = {"x86-64", "x86-64-v3", "x86-64-v4"};
  const std::string bits = std::to_string(register_bits(level));
  function.addFnAttr("target-cpu", processors[static_cast<int>(level)]);
  function.addFnAttr("target-features", level == abi::cpu_level::baseline ? "+sse2" : "+fast-gather");
  function.addFnAttr("prefer-vector-width", bits);
  function.addFnAttr("min-legal-vector-width", bits);
}

llvm::Function *make_helper(llvm::Module &module, llvm::FunctionType *type, const llvm::Twine &name,
                            abi::cpu_level level) {
  auto *function = llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage, name, module);
  function->setDoesNotThrow();
  function->setUWTableKind(llvm::UWTableKind::Default);
  set_level(*function, level);
  return function;
}

} // namespace sheath::codegen::cpu
