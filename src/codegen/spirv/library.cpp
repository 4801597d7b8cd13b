#include "codegen/spirv/library.hpp"

#include "codegen/spirv/passes.hpp"
#include "ir/builtins.hpp"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace sheath::codegen::spirv {
namespace {

constexpr llvm::StringLiteral mark = "sheath-library";

bool is_library(const llvm::Function *function) { return function != nullptr && function->hasFnAttribute(mark); }

char letter_of(const llvm::Type &type, bool is_signed) {
  if (type.isFloatingPointTy())
    return type.isFloatTy() ? 'f' : 'd';
  return (is_signed ? "il" : "jm")[type.isIntegerTy(64) ? 1 : 0];
}

} // namespace

llvm::Error link_library(llvm::Module &module, const std::string &path) {
  llvm::SMDiagnostic problem;
  std::unique_ptr<llvm::Module> library = llvm::parseIRFile(path, problem, module.getContext());
  if (library == nullptr)
    return llvm::createStringError("cannot read " + path + ": " + problem.getMessage());
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  if (llvm::NamedMDNode *flags = library->getModuleFlagsMetadata())
    flags->eraseFromParent();
  for (llvm::Function &function : *library) {
    if (function.isDeclaration())
      continue;
    function.setAttributes({});
    function.addFnAttr(mark);
    function.setConvergent();
    for (llvm::Instruction &each : llvm::instructions(function))
      if (each.isAtomic()) // the host looks only once the kernel has ended
        llvm::setAtomicSyncScopeID(&each, ir::sync_scope(module.getContext(), abi::scope::device));
  }
  if (llvm::Linker::linkModules(module, std::move(library)))
    return llvm::createStringError("cannot link " + path);
  return llvm::Error::success();
}

llvm::Function *find_in_library(const llvm::Module &module, const llvm::Twine &name) {
  llvm::Function *found = module.getFunction(("sheath_" + name).str());
  return is_library(found) ? found : nullptr;
}

llvm::CallInst *call_library(llvm::IRBuilderBase &builder, const llvm::Twine &name,
                             llvm::ArrayRef<llvm::Value *> arguments) {
  llvm::Function *callee = find_in_library(*builder.GetInsertBlock()->getModule(), name);
  llvm::SmallVector<llvm::Value *> converted;
  for (const auto [value, type] : llvm::zip_equal(arguments, callee->getFunctionType()->params()))
    converted.push_back(type->isPointerTy()   ? builder.CreateAddrSpaceCast(value, type)
                        : type->isIntegerTy() ? builder.CreateZExtOrTrunc(value, type)
                                              : value);
  return builder.CreateCall(callee, converted);
}

void inline_library(llvm::Function &entry) {
  std::vector<llvm::CallBase *> calls;
  for (llvm::Instruction &each : llvm::instructions(entry))
    if (auto *call = llvm::dyn_cast<llvm::CallBase>(&each); call != nullptr && is_library(call->getCalledFunction()))
      calls.push_back(call);
  while (!calls.empty()) { // the last first, so that no split moves much
    llvm::InlineFunctionInfo inlined;
    std::ignore = llvm::InlineFunction(*calls.back(), inlined, false, nullptr, false);
    calls.pop_back();
    llvm::copy_if(inlined.InlinedCallSites, std::back_inserter(calls),
                  [](const llvm::CallBase *inner) { return is_library(inner->getCalledFunction()); });
  }
}

void erase_library(llvm::Module &module) {
  for (llvm::Function &function : module)
    if (is_library(&function))
      function.deleteBody();
}

llvm::CallInst *call_built_in(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                              llvm::ArrayRef<llvm::Value *> arguments) {
  std::string symbol = "_Z" + std::to_string(name.size()) + name.str();
  llvm::SmallVector<llvm::Type *> types;
  for (const llvm::Value *argument : arguments) {
    llvm::Type *type = types.emplace_back(argument->getType());
    if (type->isPointerTy()) {
      symbol += "PU3AS" + std::to_string(type->getPointerAddressSpace());
      type = result->isVoidTy() ? arguments.back()->getType() : result;
    }
    symbol += letter_of(*type, result->isFloatingPointTy());
  }
  llvm::Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(symbol, llvm::FunctionType::get(result, types, false)),
                            arguments);
}

} // namespace sheath::codegen::spirv
