// SPIR-V's pointers have types. Here all lead to bytes, so that none has to be guessed.
#include "codegen/spirv/limbs.hpp"
#include "codegen/spirv/operations.hpp"
#include "codegen/spirv/passes.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/NoFolder.h>

namespace sheath::codegen::spirv {
namespace {

using llvm::Instruction;
using llvm::Value;
using exact_builder = llvm::IRBuilder<llvm::NoFolder>;

/// An instruction has at most 65,535 words.
constexpr unsigned most_operands = 32'000;

/// Such as an event of OpenCL C, which has no bytes in SPIR-V.
bool has_opaque_part(const llvm::Type *type) {
  return type->isTargetExtTy() || llvm::any_of(type->subtypes(), has_opaque_part);
}

/// An array of words. LLVM's back end garbles an alignment above 64, so that is made by hand.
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

/// SPIR-V's truth values have only the logical operations, and no place in memory. So the rest works on bytes.
Value *without_truth_arithmetic(Instruction &old) {
  const auto is_truth = [](const Value *each) { return each->getType()->isIntegerTy(1); };
  if (operation_for(old).code != op::none || llvm::isa<llvm::CallBase>(old) ||
      !(is_truth(&old) || llvm::any_of(old.operand_values(), is_truth)))
    return nullptr;
  exact_builder builder(&old);
  llvm::Type *byte = builder.getInt8Ty();
  const auto *comparison = llvm::dyn_cast<llvm::ICmpInst>(&old);
  const bool is_signed = llvm::isa<llvm::SExtInst, llvm::SIToFPInst>(old) || (comparison && comparison->isSigned());
  const auto number = [&](unsigned index) {
    return builder.CreateSelect(old.getOperand(index), builder.getInt8(is_signed ? 0xff : 1), builder.getInt8(0));
  };
  const auto truth = [&](Value *bits) { return builder.CreateIsNotNull(builder.CreateAnd(bits, 1)); };
  if (auto *conversion = llvm::dyn_cast<llvm::CastInst>(&old))
    return is_truth(&old) ? truth(builder.CreateCast(conversion->getOpcode(), old.getOperand(0), byte))
                          : builder.CreateCast(conversion->getOpcode(), number(0), old.getType());
  if (llvm::isa<llvm::LoadInst>(old))
    return truth(builder.CreateLoad(byte, old.getOperand(0)));
  if (llvm::isa<llvm::StoreInst>(old))
    return builder.CreateStore(number(0), old.getOperand(1));
  if (comparison == nullptr && !old.isBinaryOp())
    return nullptr;
  Value *left = number(0), *right = number(1);
  return comparison != nullptr ? builder.CreateICmp(comparison->getPredicate(), left, right)
                               : truth(builder.CreateNAryOp(old.getOpcode(), {left, right}));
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
  if (auto *sum = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&old);
      sum != nullptr && sum->isDisjoint() && !old.getType()->isIntegerTy(1))
    return exact_builder(&old).CreateAdd(old.getOperand(0), old.getOperand(1), "", true, true);
  // An access claims no more alignment than its size, which is all that a closure is sure to have.
  if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(old))
    llvm::setLoadStoreAlignment(&old, std::min(llvm::getLoadStoreAlignment(&old),
                                               old.getDataLayout().getABITypeAlign(llvm::getLoadStoreType(&old))));
  if (llvm::isa<llvm::ZExtInst, llvm::SExtInst>(old)) // such as an id, which drivers follow best in its own width
    if (auto *cut = llvm::dyn_cast<llvm::TruncInst>(old.getOperand(0));
        cut != nullptr && cut->hasNoSignedWrap() && cut->hasNoUnsignedWrap() && cut->getSrcTy() == old.getType())
      return cut->getOperand(0);
  return llvm::isa<llvm::FreezeInst>(old) ? old.getOperand(0) : without_truth_arithmetic(old);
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
    if (operation_for(each).code == op::none)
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
  if (each.getNumOperands() > most_operands)
    return "a choice among so many branches";
  return operation_for(each).code == op::none ? std::string("the instruction ") + each.getOpcodeName() : "";
}

} // namespace

void make_addresses_plain(llvm::Function &entry) {
  for (Instruction *each : instructions_of(entry)) {
    auto *call = llvm::dyn_cast<llvm::CallBase>(each);
    if (call != nullptr && call->getCalledOperand()->getName().starts_with("printf")) // LLVM looks for its literals
      continue;
    spell_out_constants(*each);
    exact_builder builder(each);
    for (llvm::Use &operand : each->operands())
      if (call != nullptr && llvm::isa<llvm::GlobalVariable>(operand))
        operand.set(builder.CreatePtrAdd(operand, builder.getInt64(0)));
  }
  for (Instruction *each : instructions_of(entry))
    replace(*each, plainer_address(*each));
}

void make_plain(llvm::Function &entry) {
  make_addresses_plain(entry);
  for (Instruction *each : instructions_of(entry))
    replace(*each, plainer(*each));
}

std::string first_obstacle(const llvm::Function &entry) {
  for (const Instruction &each : llvm::instructions(entry))
    if (std::string found = obstacle_in(each); !found.empty())
      return "SPIR-V cannot have " + found;
  return "";
}

} // namespace sheath::codegen::spirv
