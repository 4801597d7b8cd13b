#include "verify/trace/layout.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instructions.h>

namespace sheath::verify {
namespace {

void add_leaves(llvm::Type *type, std::uint64_t offset, const llvm::DataLayout &layout,
                llvm::SmallVectorImpl<leaf> &leaves) {
  if (auto *record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (unsigned index = 0; index < record->getNumElements(); ++index)
      add_leaves(record->getElementType(index), offset + layout.getStructLayout(record)->getElementOffset(index),
                 layout, leaves);
  } else if (type->isArrayTy() || type->isVectorTy()) {
    llvm::Type *element = type->getContainedType(0);
    const std::uint64_t count =
        type->isArrayTy() ? type->getArrayNumElements() : llvm::cast<llvm::FixedVectorType>(type)->getNumElements();
    for (std::uint64_t index = 0; index < count; ++index)
      add_leaves(element, offset + index * layout.getTypeAllocSize(element), layout, leaves);
  } else if (type->isSized()) {
    leaves.push_back({type, offset});
  }
}

std::optional<std::uint8_t> byte_of(const llvm::APInt &bits, std::uint64_t offset) {
  if (8 * offset + 8 > bits.getBitWidth())
    return std::nullopt;
  return bits.extractBitsAsZExtValue(8, 8 * offset);
}

std::optional<std::uint8_t> read_byte(const llvm::Constant &whole, std::uint64_t offset,
                                      const llvm::DataLayout &layout) {
  if (llvm::isa<llvm::ConstantAggregateZero>(whole))
    return 0;
  if (const auto *integer = llvm::dyn_cast<llvm::ConstantInt>(&whole))
    return byte_of(integer->getValue(), offset);
  if (const auto *real = llvm::dyn_cast<llvm::ConstantFP>(&whole))
    return byte_of(real->getValueAPF().bitcastToAPInt(), offset);
  if (const auto *data = llvm::dyn_cast<llvm::ConstantDataSequential>(&whole))
    return offset < data->getRawDataValues().size() ? std::optional<std::uint8_t>(data->getRawDataValues()[offset])
                                                    : std::nullopt;
  if (!llvm::isa<llvm::ConstantArray, llvm::ConstantStruct>(whole) ||
      offset >= layout.getTypeAllocSize(whole.getType()))
    return std::nullopt;
  if (auto *record = llvm::dyn_cast<llvm::StructType>(whole.getType())) {
    const llvm::StructLayout *fields = layout.getStructLayout(record);
    const unsigned index = fields->getElementContainingOffset(offset);
    return read_byte(*llvm::cast<llvm::Constant>(whole.getOperand(index)), offset - fields->getElementOffset(index),
                     layout);
  }
  const std::uint64_t size = layout.getTypeAllocSize(whole.getType()->getArrayElementType());
  return read_byte(*llvm::cast<llvm::Constant>(whole.getOperand(offset / size)), offset % size, layout);
}

std::optional<bool> reads_as_unsigned(const llvm::Value &value, unsigned depth) {
  using llvm::Instruction;
  for (const llvm::User *user : value.users()) {
    if (const auto *test = llvm::dyn_cast<llvm::ICmpInst>(user); test != nullptr && test->isRelational())
      return test->isUnsigned();
    const unsigned opcode = llvm::cast<Instruction>(user)->getOpcode();
    if (llvm::is_contained({Instruction::SExt, Instruction::SIToFP, Instruction::ZExt, Instruction::UIToFP}, opcode))
      return opcode == Instruction::ZExt || opcode == Instruction::UIToFP;
  }
  for (const llvm::User *user : value.users()) {
    const auto *arithmetic = llvm::dyn_cast<llvm::BinaryOperator>(user);
    if (arithmetic != nullptr &&
        llvm::is_contained({Instruction::UDiv, Instruction::URem, Instruction::LShr}, arithmetic->getOpcode()))
      return true;
    if (depth > 0 && llvm::isa<llvm::BinaryOperator, llvm::PHINode, llvm::SelectInst>(user))
      if (const std::optional<bool> verdict = reads_as_unsigned(*user, depth - 1))
        return verdict;
  }
  return std::nullopt;
}

} // namespace

llvm::SmallVector<leaf, 4> leaves_of(llvm::Type *type, const llvm::DataLayout &layout) {
  llvm::SmallVector<leaf, 4> leaves;
  add_leaves(type, 0, layout, leaves);
  return leaves;
}

unsigned bits_of(const llvm::Type *type) { return type->isPtrOrPtrVectorTy() ? 64 : type->getScalarSizeInBits(); }

llvm::APFloat real_from(std::uint64_t bits, const llvm::Type *type) {
  return {type->getFltSemantics(), llvm::APInt(bits_of(type), bits, false, true)};
}

std::string real_text(std::uint64_t bits, const llvm::Type *type) {
  llvm::SmallString<24> text;
  real_from(bits, type).toString(text);
  return text.str().str();
}

std::uint64_t nearest_real(double number, const llvm::Type *type) {
  llvm::APFloat real(number);
  bool is_inexact = false;
  real.convert(type->getFltSemantics(), llvm::RoundingMode::NearestTiesToEven, &is_inexact);
  return real.bitcastToAPInt().getZExtValue();
}

bool is_fixed_variable(const llvm::Value *origin) {
  const auto *variable = llvm::dyn_cast_if_present<llvm::GlobalVariable>(origin);
  return variable != nullptr && variable->isConstant() && !variable->isExternallyInitialized();
}

const llvm::Constant *fixed_contents(const llvm::Value *origin) {
  const auto *variable = is_fixed_variable(origin) ? llvm::cast<llvm::GlobalVariable>(origin) : nullptr;
  return variable != nullptr && variable->hasInitializer() ? variable->getInitializer() : nullptr;
}

std::optional<std::uint64_t> read_constant(const llvm::Constant &whole, std::uint64_t offset, unsigned bytes,
                                           const llvm::DataLayout &layout) {
  std::uint64_t value = 0;
  for (unsigned index = 0; index < bytes; ++index) {
    const std::optional<std::uint8_t> byte = read_byte(whole, offset + index, layout);
    if (!byte)
      return std::nullopt;
    value |= std::uint64_t{*byte} << 8 * index;
  }
  return value;
}

bool looks_unsigned(const llvm::Value &value) { return reads_as_unsigned(value, 2).value_or(false); }

} // namespace sheath::verify
