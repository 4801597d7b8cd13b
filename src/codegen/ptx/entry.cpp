#include "codegen/ptx/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace sheath::codegen::ptx {
namespace {

/// Enough for any field of a closure to be read with the widest load.
constexpr llvm::Align closure_alignment = llvm::Align::Constant<16>();

llvm::Value *local_memory(llvm::IRBuilder<> &builder, llvm::Module &module) {
  constexpr llvm::StringRef name = "sheath_local_memory";
  llvm::Type *type = llvm::ArrayType::get(builder.getInt8Ty(), 0);
  return module.getOrInsertGlobal(name, type, [&] {
    auto *made = new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::ExternalLinkage, nullptr, name,
                                          nullptr, llvm::GlobalValue::NotThreadLocal, ir::space::local);
    made->setAlignment(llvm::Align(abi::group_memory_alignment));
    return made;
  });
}

llvm::Value *load_argument(llvm::IRBuilder<> &builder, llvm::Value *closure, const ir::parameter &parameter,
                           const llvm::Argument &formal) {
  llvm::Value *field = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), closure, parameter.closure_offset);
  if (formal.hasByValAttr())
    return field;
  const llvm::Align alignment = llvm::commonAlignment(closure_alignment, parameter.closure_offset);
  if (parameter.kind == abi::argument_kind::local) // the mask only tells the optimiser what it may rely on
    return builder.CreateInBoundsPtrAdd(
        local_memory(builder, *builder.GetInsertBlock()->getModule()),
        builder.CreateAnd(builder.CreateAlignedLoad(builder.getInt32Ty(), field, alignment),
                          INT32_MAX - (abi::separate_alignment - 1)));
  return builder.CreateAlignedLoad(formal.getType(), field, alignment); // LLVM takes a pointer from here to be global
}

} // namespace

llvm::Function &make_entry(const ir::kernel &kernel, const llvm::Twine &symbol) {
  llvm::Function &body = *kernel.function;
  llvm::LLVMContext &context = body.getContext();
  llvm::IRBuilder<> builder(context);
  auto *type = llvm::FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getPtrTy()}, false);
  auto *entry = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, symbol, body.getParent());
  entry->setCallingConv(llvm::CallingConv::PTX_Kernel);
  entry->setConvergent();
  entry->setDoesNotThrow();

  const auto pass_bytes = [&](unsigned index, std::uint64_t size, llvm::Align alignment) {
    entry->addParamAttr(index,
                        llvm::Attribute::getWithByValType(context, llvm::ArrayType::get(builder.getInt8Ty(), size)));
    entry->addParamAttr(index, llvm::Attribute::getWithAlignment(context, alignment));
  };
  pass_bytes(0, kernel.closure_size, closure_alignment);
  pass_bytes(1, sizeof(abi::cuda_slice), llvm::Align::Of<abi::cuda_slice>());

  builder.SetInsertPoint(llvm::BasicBlock::Create(context, "", entry));
  llvm::SmallVector<llvm::Value *> arguments;
  for (const auto &[parameter, formal] : llvm::zip_equal(kernel.parameters, body.args()))
    arguments.push_back(load_argument(builder, entry->getArg(0), parameter, formal));
  llvm::CallInst *call = builder.CreateCall(&body, arguments);
  call->setAttributes(body.getAttributes());
  builder.CreateRetVoid();

  llvm::InlineFunctionInfo unused;
  if (const llvm::InlineResult inlined = llvm::InlineFunction(*call, unused); !inlined.isSuccess())
    llvm::report_fatal_error(inlined.getFailureReason());
  body.eraseFromParent();
  return *entry;
}

} // namespace sheath::codegen::ptx
