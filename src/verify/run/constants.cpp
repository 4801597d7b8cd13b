// Types and constants as rows of scalars.
#include "verify/run/code.hpp"
#include "verify/trace/layout.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Operator.h>

namespace sheath::verify::run {
namespace {

scalar_type scalar_of(const llvm::Type &type) {
  if (type.isPointerTy())
    return {scalar_type::kind::pointer, 64};
  if (type.isHalfTy())
    return {scalar_type::kind::half, 16};
  const auto bits = static_cast<std::uint8_t>(type.getScalarSizeInBits());
  if (type.isFloatTy() || type.isDoubleTy())
    return {scalar_type::kind::real, bits};
  return {scalar_type::kind::integer, type.isIntegerTy() && type.getScalarSizeInBits() <= 64 ? bits : std::uint8_t{0}};
}

value of_bits(const llvm::APInt &bits) { return {bits.getLimitedValue(), 0, bits.getBitWidth() > 64}; }

value scalar_constant(const llvm::Constant &constant, const llvm::DataLayout &layout, object_finder object_of) {
  if (const auto *integer = llvm::dyn_cast<llvm::ConstantInt>(&constant))
    return of_bits(integer->getValue());
  if (const auto *real = llvm::dyn_cast<llvm::ConstantFP>(&constant))
    return of_bits(real->getValueAPF().bitcastToAPInt());
  if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant))
    return {};
  if (llvm::isa<llvm::GlobalVariable>(constant))
    return pointer_to(object_of(constant));

  const auto *expression = llvm::dyn_cast<llvm::ConstantExpr>(&constant);
  if (expression == nullptr || scalar_of(*constant.getType()).bits != 64)
    return {.is_unknown = true};
  value first = scalar_constant(*expression->getOperand(0), layout, object_of);
  llvm::APInt offset(64, 0);
  const auto *element = llvm::dyn_cast<llvm::GEPOperator>(expression);
  if (element != nullptr ? !element->accumulateConstantOffset(layout, offset) : !expression->isCast())
    return {.is_unknown = true};
  first.bits += offset.getZExtValue();
  return first;
}

} // namespace

llvm::SmallVector<lane, 4> lanes_of(llvm::Type *type, const llvm::DataLayout &layout) {
  if (!type->isSized() && !type->isVoidTy())
    return {lane{scalar_of(*type), 0}};
  return llvm::map_to_vector<4>(leaves_of(type, layout),
                                [](const leaf &each) { return lane{scalar_of(*each.type), each.offset}; });
}

void append_constant(const llvm::Constant &constant, const llvm::DataLayout &layout, object_finder object_of,
                     llvm::SmallVectorImpl<value> &values) {
  if (llvm::isa<llvm::ConstantAggregate>(constant)) {
    for (const llvm::Value *part : constant.operands())
      append_constant(*llvm::cast<llvm::Constant>(part), layout, object_of, values);
  } else if (const auto *data = llvm::dyn_cast<llvm::ConstantDataSequential>(&constant)) {
    for (std::uint64_t index = 0; index < data->getNumElements(); ++index)
      values.push_back(of_bits(data->getElementType()->isIntegerTy()
                                   ? data->getElementAsAPInt(index)
                                   : data->getElementAsAPFloat(index).bitcastToAPInt()));
  } else {
    values.append(lanes_of(constant.getType(), layout).size(), scalar_constant(constant, layout, object_of));
  }
}

} // namespace sheath::verify::run
