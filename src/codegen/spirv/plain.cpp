// The back end guesses what each pointer leads to. With nothing but bytes, it has nothing to get wrong.
#include "codegen/spirv/library.hpp"
#include "codegen/spirv/limbs.hpp"
#include "codegen/spirv/passes.hpp"
#include "ir/builtins.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/NoFolder.h>
#include <llvm/IR/Verifier.h>

namespace sheath::codegen::spirv {
namespace {

using llvm::Instruction;
using llvm::Value;
using exact_builder = llvm::IRBuilder<llvm::NoFolder>;

/// Such as an event of OpenCL C, which has no bytes in SPIR-V.
bool has_opaque_part(const llvm::Type *type) {
  return type->isTargetExtTy() || llvm::any_of(type->subtypes(), has_opaque_part);
}

/// An array of words. The back end garbles an alignment above 64, so that is made by hand.
Value *plain_variable(llvm::AllocaInst &old) {
  const llvm::Align given = std::min(old.getAlign(), llvm::Align(64));
  const std::uint64_t slack = old.getAlign().value() - given.value(), unit = std::min<std::uint64_t>(given.value(), 8);
  const std::uint64_t bytes = std::max<std::uint64_t>(*old.getAllocationSize(old.getDataLayout()), 1) + slack;
  exact_builder builder(&old.getFunction()->getEntryBlock().front());
  llvm::AllocaInst *made =
      builder.CreateAlloca(llvm::ArrayType::get(builder.getIntNTy(8 * unit), llvm::divideCeil(bytes, unit)));
  made->setAlignment(given);
  builder.SetInsertPoint(&old);
  Value *skip = builder.getInt64(0);
  if (slack != 0)
    skip = builder.CreateAnd(builder.CreateNeg(builder.CreatePtrToInt(made, skip->getType())), slack);
  return builder.CreatePtrAdd(made, skip);
}

/// Makes an instruction of each constant that is an expression or a pointer.
void spell_out_constants(Instruction &user) {
  auto *choice = llvm::dyn_cast<llvm::PHINode>(&user);
  for (llvm::Use &operand : user.operands()) {
    auto *expression = llvm::dyn_cast<llvm::ConstantExpr>(operand);
    if (expression == nullptr && !(operand->getType()->isPointerTy() && llvm::isa<llvm::ConstantData>(operand)))
      continue;
    exact_builder builder(choice != nullptr ? choice->getIncomingBlock(operand)->getTerminator() : &user);
    Value *made = expression != nullptr ? builder.Insert(expression->getAsInstruction())
                                        : builder.CreateIntToPtr(builder.getInt64(0), operand->getType());
    spell_out_constants(*llvm::cast<Instruction>(made));
    if (choice != nullptr)
      choice->setIncomingValueForBlock(choice->getIncomingBlock(operand), made);
    else
      operand.set(made);
  }
}

/// SPIR-V's truth values have only the logical operations, and no place in memory.
Value *without_truth_arithmetic(llvm::IRBuilder<> &builder, Instruction &old) {
  const auto *comparison = llvm::dyn_cast<llvm::ICmpInst>(&old);
  const auto number = [&](unsigned index) {
    return builder.CreateIntCast(old.getOperand(index), builder.getInt8Ty(), comparison && comparison->isSigned());
  };
  if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&old); load != nullptr && old.getType()->isIntegerTy(1))
    return builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), load->getPointerOperand()));
  if (old.getNumOperands() != 2 || !old.getOperand(0)->getType()->isIntegerTy(1))
    return nullptr;
  if (llvm::isa<llvm::StoreInst>(old))
    return builder.CreateStore(number(0), old.getOperand(1));
  if (comparison == nullptr && (!old.isBinaryOp() || old.isBitwiseLogicOp()))
    return nullptr;
  Value *left = number(0), *right = number(1);
  return comparison != nullptr
             ? builder.CreateICmp(comparison->getPredicate(), left, right)
             : builder.CreateTrunc(builder.CreateNAryOp(old.getOpcode(), {left, right}), old.getType());
}

Value *plainer_address(Instruction &old) {
  llvm::IRBuilder<> builder(&old);
  const llvm::DataLayout &layout = old.getDataLayout();
  if (auto *step = llvm::dyn_cast<llvm::GetElementPtrInst>(&old);
      step != nullptr && old.getType()->isPointerTy() && !has_opaque_part(step->getSourceElementType()))
    return exact_builder(&old).CreatePtrAdd(step->getPointerOperand(),
                                            llvm::emitGEPOffset(&builder, layout, step, true));
  if (auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&old);
      variable && variable->getAllocationSize(layout) && !has_opaque_part(variable->getAllocatedType())) {
    return plain_variable(*variable);
  }
  if (auto *comparison = llvm::dyn_cast<llvm::ICmpInst>(&old);
      comparison && old.getOperand(0)->getType()->isPointerTy()) {
    Value *left = builder.CreatePtrToInt(old.getOperand(0), builder.getInt64Ty());
    return builder.CreateICmp(comparison->getPredicate(), left,
                              builder.CreatePtrToInt(old.getOperand(1), left->getType()));
  }
  if (llvm::isa<llvm::PtrToAddrInst>(old))
    return builder.CreatePtrToInt(old.getOperand(0), old.getType());
  return nullptr;
}

Value *plainer(Instruction &old) {
  llvm::IRBuilder<> builder(&old);
  if (llvm::isa<llvm::FreezeInst>(old))
    return llvm::isa<llvm::UndefValue>(old.getOperand(0)) ? llvm::Constant::getNullValue(old.getType())
                                                          : old.getOperand(0);
  if (const std::optional<ir::builtin> which = ir::builtin_of(old);
      which == ir::builtin::barrier || which == ir::builtin::sub_group_barrier)
    return call_built_in(builder, "barrier", builder.getVoidTy(), builder.getInt32(abi::fence_all));
  return without_truth_arithmetic(builder, old);
}

/// An access claims no more alignment than its size, which is all that a closure is sure to have.
void drop_hints(Instruction &each) {
  each.setName("");
  each.dropUnknownNonDebugMetadata();
  if (llvm::isa<llvm::FPMathOperator>(each))
    each.copyFastMathFlags(llvm::FastMathFlags());
  if (auto *call = llvm::dyn_cast<llvm::CallInst>(&each); call != nullptr && call->getCalledFunction() != nullptr) {
    call->setAttributes({});
    call->setCallingConv(llvm::CallingConv::SPIR_FUNC);
    call->getCalledFunction()->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  }
  if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(each))
    llvm::setLoadStoreAlignment(&each, std::min(llvm::getLoadStoreAlignment(&each),
                                                each.getDataLayout().getABITypeAlign(llvm::getLoadStoreType(&each))));
}

bool is_plain(const llvm::Type *type) {
  return type->isVoidTy() || type->isLabelTy() || type->isPointerTy() || type->isFloatTy() || type->isDoubleTy() ||
         (type->isIntegerTy() && !has_limbs(type));
}

std::string obstacle_in(const Instruction &each) {
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&each)) {
    const llvm::StringRef name = call->getCalledOperand()->getName();
    if (name.starts_with("printf"))
      return "a printf with a pointer or a class among its arguments, and a format that is not a literal";
    if (!name.starts_with("_Z"))
      return "a call of " + name.str();
  }
  if (const auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&each); variable && !variable->isStaticAlloca())
    return "an array of variable length";
  for (const Value *operand : each.operand_values())
    if (llvm::isa<llvm::GlobalVariable>(operand))
      return "the variable " + llvm::demangle(operand->getName()) + ", whose contents only the host has";
  if (!is_plain(each.getType()) ||
      llvm::any_of(each.operand_values(), [](auto *it) { return !is_plain(it->getType()); }))
    return "a value of a type that it lacks";
  return "";
}

} // namespace

void make_addresses_plain(llvm::Function &entry) {
  for (Instruction *each : instructions_of(entry))
    if (!llvm::isa<llvm::CallBase>(each)) // the back end looks for the literals of a `printf`
      spell_out_constants(*each);
  for (Instruction *each : instructions_of(entry))
    replace(*each, plainer_address(*each));
}

void make_plain(llvm::Function &entry) {
  make_addresses_plain(entry);
  for (Instruction *each : instructions_of(entry))
    replace(*each, plainer(*each));
  for (llvm::BasicBlock &block : entry) {
    block.setName("");
    llvm::for_each(block, drop_hints);
  }
}

std::string first_obstacle(const llvm::Function &entry) {
  for (const Instruction &each : llvm::instructions(entry))
    if (std::string found = obstacle_in(each); !found.empty())
      return "SPIR-V cannot have " + found;
  return "";
}

} // namespace sheath::codegen::spirv
