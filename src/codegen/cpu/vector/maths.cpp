// Transcendental functions on vectors, from glibc's libmvec. Each is called through a pointer that starts at a loop
// over the scalar function, and that a constructor points at the library's if the running system has it.
#include "codegen/cpu/target.hpp"
#include "codegen/cpu/vector/gang.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <numbers>

namespace sheath::codegen::cpu {
namespace {

constexpr llvm::StringRef vector_functions[] = {
    "acos",  "acosh", "asin",  "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "erf",  "erfc", "exp",
    "exp10", "exp2",  "expm1", "hypot", "log",  "log10", "log1p", "log2", "pow", "sin",  "sinh", "tan",  "tanh"};

/// The library's `float` forms of these miss SYCL's bounds, so they are worked out as `double`s.
constexpr llvm::StringRef coarse_functions[] = {"cbrt", "exp10"};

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

/// `scale` times the natural logarithm of `float`s, for which the library misses SYCL's bound too. With x = 2^e (1 + f)
/// and s = f / (2 + f), it is e log 2 + f - s (f - r), where r = 2 s^2 / 3 + 2 s^4 / 5 + ...
llvm::Value *logarithm(gang &lanes, llvm::Value *x, double scale) {
  using limits = std::numeric_limits<float>;
  constexpr int fraction_bits = limits::digits - 1;
  llvm::Type *integers = lanes.widen(lanes.getInt32Ty());
  const auto real = [&](double value) { return llvm::ConstantFP::get(x->getType(), value); };
  const auto bits = [&](double value) { return lanes.CreateBitCast(real(value), integers); };

  llvm::Value *is_tiny = lanes.CreateFCmpOLT(x, real(limits::min()));
  llvm::Value *normal =
      lanes.CreateBitCast(lanes.CreateSelect(is_tiny, lanes.CreateFMul(x, real(1 << fraction_bits)), x), integers);
  llvm::Value *exponent = lanes.CreateAShr(lanes.CreateSub(normal, bits(1 / std::numbers::sqrt2)), fraction_bits);
  llvm::Value *reduced = lanes.CreateSub(normal, lanes.CreateShl(exponent, fraction_bits));
  llvm::Value *f = lanes.CreateFSub(lanes.CreateBitCast(reduced, x->getType()), real(1));
  llvm::Value *e = lanes.CreateFSub(lanes.CreateSIToFP(exponent, x->getType()),
                                    lanes.CreateSelect(is_tiny, real(fraction_bits), real(0)));

  llvm::Value *s = lanes.CreateFDiv(f, lanes.CreateFAdd(f, real(2)));
  llvm::Value *square = lanes.CreateFMul(s, s);
  llvm::Value *series = real(2.0 / 9);
  for (const int term : {7, 5, 3})
    series = lanes.CreateFMA(series, square, real(2.0 / term));
  llvm::Value *fraction = lanes.CreateFMA(s, lanes.CreateFMA(series, square, lanes.CreateFNeg(f)), f);
  llvm::Value *result = lanes.CreateFMA(e, real(std::numbers::ln2 * scale), lanes.CreateFMul(fraction, real(scale)));

  result = lanes.CreateSelect(lanes.CreateFCmpOLT(x, real(limits::infinity())), result, x);
  result = lanes.CreateSelect(lanes.CreateFCmpOEQ(x, real(0)), real(-limits::infinity()), result);
  return lanes.CreateSelect(lanes.CreateFCmpOLT(x, real(0)), real(limits::quiet_NaN()), result);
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
  bind_at_start(*pointer, symbol);
  return pointer;
}

} // namespace

llvm::Value *widen_maths(gang &lanes, llvm::CallInst &call) {
  const std::optional<llvm::StringRef> name = function_of(call);
  if (!name)
    return nullptr;
  if (call.getType()->isFloatTy() && (*name == "log" || *name == "log10"))
    return logarithm(lanes, lanes.vector(call.getArgOperand(0)), *name == "log" ? 1 : std::numbers::log10e);
  llvm::Type *real = llvm::is_contained(coarse_functions, *name) ? lanes.getDoubleTy() : call.getType();
  const unsigned register_lanes = register_bits(lanes.how.level) / real->getScalarSizeInBits();
  llvm::FunctionType *type = uniform_type(llvm::FixedVectorType::get(real, register_lanes), call.arg_size());
  llvm::GlobalVariable *pointer = pointer_to(lanes, name->str() + (real->isFloatTy() ? "f" : ""), type);

  // Idle lanes get an ordinary argument, because a special one sends the whole register down the library's slow path.
  llvm::Value *ordinary = llvm::ConstantFP::get(lanes.widen(call.getType()), *name == "acosh" ? 2 : 0.5);
  llvm::SmallVector<llvm::SmallVector<llvm::Value *>> arguments(lanes.how.width / register_lanes);
  for (llvm::Value *argument : call.args()) {
    llvm::Value *whole = lanes.CreateFreeze(lanes.CreateSelect(lanes.mask, lanes.vector(argument), ordinary));
    for (auto [list, piece] :
         llvm::zip_equal(arguments, lanes.split(lanes.CreateFPExt(whole, lanes.widen(real)), register_lanes)))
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
  return lanes.CreateFPTrunc(results.size() == 1 ? results.front() : llvm::concatenateVectors(lanes, results),
                             ordinary->getType());
}

} // namespace sheath::codegen::cpu
