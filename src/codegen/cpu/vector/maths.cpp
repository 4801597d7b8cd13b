// Transcendental functions on vectors, from glibc's libmvec. Each is called through a pointer that starts at a loop
// over the scalar function, and that a constructor points at the library's if the running system has it.
#include "codegen/cpu/target.hpp"
#include "codegen/cpu/vector/inline_maths.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace sheath::codegen::cpu {
namespace {

constexpr llvm::StringRef vector_functions[] = {
    "acos",  "acosh", "asin",  "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "erf",  "erfc", "exp",
    "exp10", "exp2",  "expm1", "hypot", "log",  "log10", "log1p", "log2", "pow", "sin",  "sinh", "tan",  "tanh"};

/// Which of `vector_functions` is called, directly or as an intrinsic, for either type.
std::optional<llvm::StringRef> function_of(const llvm::CallInst &call) {
  const bool is_float = call.getType()->isFloatTy();
  const llvm::Function *callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || !(is_float || call.getType()->isDoubleTy()))
    return std::nullopt;
  llvm::StringRef name = callee->getName();
  if (callee->isIntrinsic())
    name = llvm::Intrinsic::getBaseName(callee->getIntrinsicID()).split('.').second;
  else if (is_float)
    name.consume_back("f");
  return llvm::is_contained(vector_functions, name) ? std::optional(name) : std::nullopt;
}

llvm::FunctionType *uniform_type(llvm::Type *type, unsigned parameters) {
  return llvm::FunctionType::get(type, llvm::SmallVector<llvm::Type *>(parameters, type), false);
}

llvm::Function *scalar_stand_in(gang &lanes, llvm::FunctionType *type, llvm::FunctionCallee scalar) {
  llvm::Function *function = make_helper(lanes.module, type, "sheath.scalar_maths", lanes.how.level);
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(lanes.getContext(), "entry", function));
  llvm::Value *result = llvm::PoisonValue::get(type->getReturnType());
  for (unsigned lane = 0; lane < llvm::cast<llvm::FixedVectorType>(result->getType())->getNumElements(); ++lane) {
    llvm::SmallVector<llvm::Value *> arguments;
    for (llvm::Argument &argument : function->args())
      arguments.push_back(builder.CreateExtractElement(&argument, lane));
    result = builder.CreateInsertElement(result, builder.CreateCall(scalar, arguments), lane);
  }
  builder.CreateRet(result);
  return function;
}

void bind_at_start(llvm::GlobalVariable &pointer, llvm::StringRef symbol) {
  constexpr int before_the_programs_own = 101;
  llvm::Module &module = *pointer.getParent();
  llvm::IRBuilder<> builder(module.getContext());
  llvm::Function *constructor = make_helper(module, llvm::FunctionType::get(builder.getVoidTy(), false),
                                            "sheath.bind_maths", abi::cpu_level::baseline);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "entry", constructor));
  llvm::Value *found = builder.CreateCall(
      module.getOrInsertFunction("__sheath_find_vector_maths", builder.getPtrTy(), builder.getPtrTy()),
      builder.CreateGlobalString(symbol));
  builder.CreateStore(builder.CreateSelect(builder.CreateIsNull(found), pointer.getInitializer(), found), &pointer);
  builder.CreateRetVoid();
  llvm::appendToGlobalCtors(module, constructor, before_the_programs_own);
}

/// The pointer to the C function `name` for a register of `type`.
llvm::GlobalVariable *pointer_to(gang &lanes, const std::string &name, llvm::FunctionType *type) {
  // The x86 vector function ABI: instruction set, no mask, lanes, and a letter for each vector parameter.
  const auto *part = llvm::cast<llvm::FixedVectorType>(type->getReturnType());
  const std::string symbol = std::string(lanes.how.level == abi::cpu_level::avx512 ? "_ZGVeN" : "_ZGVdN") +
                             std::to_string(part->getNumElements()) + std::string(type->getNumParams(), 'v') + "_" +
                             name;
  if (llvm::GlobalVariable *known = lanes.module.getNamedGlobal("sheath." + symbol))
    return known;
  const llvm::FunctionCallee scalar =
      lanes.module.getOrInsertFunction(name, uniform_type(part->getElementType(), type->getNumParams()));
  auto *pointer = new llvm::GlobalVariable(lanes.module, lanes.getPtrTy(), false, llvm::GlobalValue::InternalLinkage,
                                           scalar_stand_in(lanes, type, scalar), "sheath." + symbol);
  if (lanes.module.getTargetTriple().isX86()) // only there are the library's errors known to meet SYCL's bounds
    bind_at_start(*pointer, symbol);
  return pointer;
}

/// Only the lanes of `wanted` get a result.
llvm::Value *call_library(gang &lanes, llvm::StringRef name, llvm::ArrayRef<llvm::Value *> operands,
                          llvm::Value *wanted) {
  llvm::Type *whole = operands.front()->getType();
  // The library's cube root of `float`s misses SYCL's bound.
  llvm::Type *real = name == "cbrt" ? lanes.getDoubleTy() : whole->getScalarType();
  const unsigned register_lanes = register_bits(lanes.how.level) / real->getScalarSizeInBits();
  llvm::FunctionType *type = uniform_type(llvm::FixedVectorType::get(real, register_lanes), operands.size());
  llvm::GlobalVariable *pointer = pointer_to(lanes, name.str() + (real->isFloatTy() ? "f" : ""), type);

  // Other lanes get an ordinary argument, because a special one sends the whole register down the library's slow path.
  llvm::Value *ordinary = llvm::ConstantFP::get(whole, name == "acosh" ? 2 : 0.5);
  llvm::SmallVector<llvm::SmallVector<llvm::Value *>> arguments(lanes.how.width / register_lanes);
  for (llvm::Value *operand : operands) {
    llvm::Value *all = lanes.CreateFreeze(lanes.CreateSelect(wanted, operand, ordinary));
    for (auto [list, piece] :
         llvm::zip_equal(arguments, lanes.split(lanes.CreateFPExt(all, lanes.widen(real)), register_lanes)))
      list.push_back(piece);
  }
  llvm::SmallVector<llvm::Value *> results;
  for (const auto &list : arguments) {
    llvm::CallInst *result = lanes.CreateCall(type, lanes.CreateLoad(lanes.getPtrTy(), pointer), list);
    result->setDoesNotAccessMemory();
    result->setDoesNotThrow();
    result->addFnAttr(llvm::Attribute::WillReturn);
    results.push_back(result);
  }
  return lanes.CreateFPTrunc(results.size() == 1 ? results.front() : llvm::concatenateVectors(lanes, results), whole);
}

} // namespace

llvm::Value *widen_maths(gang &lanes, llvm::CallInst &call) {
  const std::optional<llvm::StringRef> name = function_of(call);
  if (!name)
    return nullptr;
  const auto operands = llvm::map_to_vector(call.args(), [&](llvm::Value *each) { return lanes.vector(each); });
  const std::optional<inline_result> own =
      call.getType()->isFloatTy() ? inline_maths(lanes, *name, operands) : std::nullopt;
  if (!own)
    return call_library(lanes, *name, operands, lanes.mask);
  if (own->is_right == nullptr)
    return own->value;
  llvm::Value *others = lanes.CreateAnd(lanes.mask, lanes.CreateNot(lanes.CreateFreeze(own->is_right)));
  return lanes.either(
      lanes.CreateNot(lanes.any(others)), [&] { return own->value; },
      [&] { return lanes.CreateSelect(others, call_library(lanes, *name, operands, others), own->value); });
}

} // namespace sheath::codegen::cpu
