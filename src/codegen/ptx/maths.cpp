#include "codegen/ptx/passes.hpp"

#include "ir/maths.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

namespace sheath::codegen::ptx {
namespace {

constexpr llvm::StringRef prefix = "__nv_";

/// Intrinsics with the name of a C function for which PTX has an exact instruction.
constexpr llvm::StringRef instructions[] = {"ceil", "copysign", "fabs",  "floor",    "fma",
                                            "rint", "sqrt",     "trunc", "nearbyint"};

/// Those that libdevice also has in an approximate form, for `float`.
constexpr llvm::StringRef approximations[] = {"cos", "exp", "exp10", "log", "log10", "log2", "pow", "sin", "tan"};

/// libdevice has no functions that return `long`, which is the same as `long long` here.
std::string symbol_for(llvm::StringRef c_name) {
  return (prefix + (c_name.starts_with("lr") ? "l" : "") + c_name).str();
}

/// The name, for `double`, of the C function that an instruction needs. Empty if it needs none.
llvm::StringRef function_for(const llvm::Instruction &instruction) {
  if (instruction.getOpcode() == llvm::Instruction::FRem) // LLVM's expansion is not exact
    return "fmod";
  const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (call == nullptr)
    return "";
  const llvm::StringRef name = llvm::Intrinsic::getBaseName(call->getIntrinsicID()).drop_front(sizeof("llvm"));
  const bool is_needed = (ir::is_maths_function(name) || name == "powi") && !llvm::is_contained(instructions, name);
  return is_needed ? name : "";
}

/// Calls libdevice in place of `instruction`. `half` is computed as `float`; results that an intrinsic returns as a
/// pair come back through pointers.
llvm::Value *call_libdevice(llvm::Instruction &instruction, llvm::StringRef name) {
  llvm::IRBuilder<> builder(&instruction);
  const auto widened = [&](llvm::Type *type) { return type->is16bitFPTy() ? builder.getFloatTy() : type; };
  const auto narrowed = [&](llvm::Value *value, llvm::Type *type) {
    return type->isFloatingPointTy() ? builder.CreateFPTrunc(value, type) : builder.CreateSExtOrTrunc(value, type);
  };
  llvm::SmallVector<llvm::Value *> arguments;
  auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  for (llvm::Value *operand : call != nullptr ? call->args() : instruction.operands())
    arguments.push_back(builder.CreateFPExt(operand, widened(operand->getType())));
  const bool is_float = arguments[0]->getType()->isFloatTy();
  const bool is_fast = is_float && llvm::is_contained(approximations, name) && instruction.hasApproxFunc();
  const std::string symbol = symbol_for((is_fast ? "fast_" : "") + name.str()) + (is_float ? "f" : "");

  auto *pair = llvm::dyn_cast<llvm::StructType>(instruction.getType());
  const unsigned first_through_memory = name == "sincos" ? 0 : 1;
  llvm::Type *result = pair == nullptr ? instruction.getType() : pair->getElementType(0);
  llvm::BasicBlock &start = instruction.getFunction()->getEntryBlock();
  for (unsigned i = first_through_memory; pair != nullptr && i < 2; ++i)
    arguments.push_back(llvm::IRBuilder<>(&start, start.begin()).CreateAlloca(widened(pair->getElementType(i))));

  llvm::SmallVector<llvm::Type *> types;
  for (const llvm::Value *argument : arguments)
    types.push_back(argument->getType());
  auto *type = llvm::FunctionType::get(first_through_memory == 0 ? builder.getVoidTy() : widened(result), types, false);
  llvm::Value *returned = builder.CreateCall(instruction.getModule()->getOrInsertFunction(symbol, type), arguments);
  if (pair == nullptr)
    return narrowed(returned, result);

  llvm::Value *both = llvm::PoisonValue::get(pair);
  for (unsigned i = 0; i < 2; ++i) {
    llvm::Type *part = pair->getElementType(i);
    llvm::Value *value =
        i < first_through_memory ? returned : builder.CreateLoad(widened(part), arguments[arguments.size() - 2 + i]);
    both = builder.CreateInsertValue(both, narrowed(value, part), i);
  }
  return both;
}

/// A sine and a cosine of one angle share its reduction, and then need no table.
void pair_sines_with_cosines(llvm::BasicBlock &block) {
  llvm::MapVector<llvm::Value *, llvm::SmallVector<llvm::IntrinsicInst *, 2>> by_angle;
  for (llvm::Instruction &instruction : block)
    if (auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
      if (llvm::is_contained({llvm::Intrinsic::sin, llvm::Intrinsic::cos}, call->getIntrinsicID()) &&
          !call->hasApproxFunc())
        by_angle[call->getArgOperand(0)].push_back(call);
  for (const auto &[angle, calls] : by_angle) {
    if (calls.size() != 2 || calls[0]->getIntrinsicID() == calls[1]->getIntrinsicID())
      continue;
    llvm::IRBuilder<> builder(calls[0]);
    llvm::Value *both =
        builder.CreateIntrinsic(llvm::Intrinsic::sincos, calls[0]->getType(), calls[0]->getArgOperand(0));
    for (llvm::IntrinsicInst *each : calls)
      each->replaceAllUsesWith(
          builder.CreateExtractValue(both, each->getIntrinsicID() == llvm::Intrinsic::cos ? 1 : 0));
    for (llvm::IntrinsicInst *each : calls)
      each->eraseFromParent();
  }
}

/// libdevice asks how it is being compiled. Unanswered questions count as no, which is right for all but this one.
void ask_for_precise_square_roots(llvm::Module &module) {
  llvm::Function *question = module.getFunction("__nvvm_reflect");
  if (question == nullptr)
    return;
  for (llvm::User *user : llvm::make_early_inc_range(question->users())) {
    auto *call = llvm::cast<llvm::CallInst>(user);
    llvm::StringRef topic;
    if (llvm::getConstantStringInfo(call->getArgOperand(0), topic) && topic == "__CUDA_PREC_SQRT") {
      call->replaceAllUsesWith(llvm::ConstantInt::get(call->getType(), 1));
      call->eraseFromParent();
    }
  }
}

} // namespace

llvm::Error link_maths(llvm::Module &module, const std::string &libdevice) {
  for (llvm::Function &function : module)
    if (function.isDeclaration() && ir::is_maths_function(function.getName()))
      function.replaceAllUsesWith(
          module.getOrInsertFunction(symbol_for(function.getName()), function.getFunctionType()).getCallee());
  for (llvm::Function &function : module) {
    llvm::for_each(function, pair_sines_with_cosines);
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
      if (const llvm::StringRef name = function_for(instruction); !name.empty()) {
        instruction.replaceAllUsesWith(call_libdevice(instruction, name));
        instruction.eraseFromParent();
      }
    }
  }
  const auto is_libdevice = [](const llvm::Function &function) { return function.getName().starts_with(prefix); };
  if (llvm::none_of(module, is_libdevice))
    return llvm::Error::success();

  llvm::SMDiagnostic problem;
  std::unique_ptr<llvm::Module> library = llvm::getLazyIRFileModule(libdevice, problem, module.getContext());
  if (library == nullptr)
    return llvm::createStringError("cannot read " + libdevice + ": " + problem.getMessage());
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded))
    return llvm::createStringError("cannot link " + libdevice);
  for (llvm::Function &function : module)
    if (!function.isDeclaration() && function.getCallingConv() != llvm::CallingConv::PTX_Kernel)
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
  ask_for_precise_square_roots(module);
  return llvm::Error::success();
}

} // namespace sheath::codegen::ptx
