// The values of instructions that touch no memory. A value is a term for each of its scalars.
#include "verify/trace/explorer.hpp"
#include "verify/trace/layout.hpp"
#include "verify/trace/words.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace sheath::verify {
namespace {

using llvm::Instruction;

/// The values that a scalar's term may have. One that is wider than 64 bits is only a name for the real value.
interval range_of(const llvm::Type *type) { return interval::of_word(std::min(bits_of(type), 64U), bits_of(type) > 1); }

bool is_too_wide(const llvm::Value *value) { return bits_of(value->getType()) > 64; }

/// A name that tells an operation from any other with different results.
std::string signature_of(const llvm::User &operation) {
  std::string name;
  llvm::raw_string_ostream out(name);
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&operation))
    return call->getCalledFunction()->getName().str();
  out << Instruction::getOpcodeName(llvm::Operator::getOpcode(&operation));
  if (const auto *test = llvm::dyn_cast<llvm::CmpInst>(&operation))
    out << '_' << test->getPredicate();
  out << '_' << *operation.getOperand(0)->getType() << '_' << *operation.getType();
  return name;
}

/// The number of scalars that come before the member of an aggregate that `indices` name.
std::size_t first_leaf(llvm::Type *type, llvm::ArrayRef<unsigned> indices, const llvm::DataLayout &layout) {
  std::size_t first = 0;
  for (const unsigned index : indices) {
    for (unsigned earlier = 0; earlier < index; ++earlier)
      first += leaves_of(llvm::ExtractValueInst::getIndexedType(type, earlier), layout).size();
    type = llvm::ExtractValueInst::getIndexedType(type, index);
  }
  return first;
}

} // namespace

term_list explorer::value_of(const llvm::Value &value) {
  if (const auto *constant = llvm::dyn_cast<llvm::Constant>(&value))
    return constant_value(*constant);
  const auto known = values_.find(&value);
  return known != values_.end() ? known->second : arbitrary_value(value.getType());
}

term_list explorer::arbitrary_value(llvm::Type *type) {
  term_list scalars;
  for (const leaf &each : leaves_of(type, launch_.layout))
    scalars.push_back(at_.arbitrary(range_of(each.type)));
  return scalars;
}

term_list explorer::pure_value(llvm::StringRef name, llvm::Type *type, llvm::ArrayRef<term> arguments) {
  term_list scalars;
  for (const leaf &each : leaves_of(type, launch_.layout))
    scalars.push_back(at_.pure(name.str() + std::string(scalars.size(), '\''), arguments, range_of(each.type)));
  return scalars;
}

term_list explorer::constant_value(const llvm::Constant &constant) {
  const auto repeated = [&](wide value) {
    return term_list(leaves_of(constant.getType(), launch_.layout).size(), terms_.constant(value));
  };
  const auto word = [](const llvm::APInt &bits) -> wide {
    return bits.getBitWidth() == 1 ? bits.getBoolValue() : bits.getSExtValue();
  };
  if (is_too_wide(&constant))
    return arbitrary_value(constant.getType());
  if (const auto *integer = llvm::dyn_cast<llvm::ConstantInt>(&constant))
    return repeated(word(integer->getValue()));
  if (const auto *real = llvm::dyn_cast<llvm::ConstantFP>(&constant))
    return repeated(word(real->getValueAPF().bitcastToAPInt()));
  if (llvm::isa<llvm::ConstantAggregateZero, llvm::ConstantPointerNull>(constant))
    return repeated(0);
  if (llvm::isa<llvm::GlobalVariable>(constant))
    return {launch_.region_of(constant).base};
  if (llvm::isa<llvm::ConstantExpr>(constant))
    return compute(constant);
  term_list scalars;
  if (const auto *data = llvm::dyn_cast<llvm::ConstantDataSequential>(&constant)) {
    for (std::uint64_t index = 0; index < data->getNumElements(); ++index)
      scalars.push_back(terms_.constant(word(data->getElementType()->isIntegerTy()
                                                 ? data->getElementAsAPInt(index)
                                                 : data->getElementAsAPFloat(index).bitcastToAPInt())));
  } else if (llvm::isa<llvm::ConstantAggregate>(constant)) {
    for (const llvm::Value *member : constant.operand_values())
      scalars.append(value_of(*member));
  } else {
    scalars = arbitrary_value(constant.getType());
  }
  return scalars;
}

term explorer::address_of(const llvm::GEPOperator &element) {
  term address = scalar_of(*element.getPointerOperand());
  for (auto step = llvm::gep_type_begin(element); step != llvm::gep_type_end(element); ++step) {
    term index = scalar_of(*step.getOperand());
    if (llvm::StructType *record = step.getStructTypeOrNull()) {
      address = address + launch_.layout.getStructLayout(record)->getElementOffset(index->value).getFixedValue();
      continue;
    }
    if (const unsigned bits = bits_of(step.getOperand()->getType()); bits < 64)
      index = at_.number(index, bits, true);
    const term size = terms_.constant(step.getSequentialElementStride(launch_.layout).getFixedValue());
    address = address + binary_operation(at_, Instruction::Mul, index, size, 64);
  }
  return address;
}

/// A `bitcast`, which may join or split the elements of a vector.
term_list explorer::reinterpreted(const llvm::Value &source, llvm::Type *type) {
  term_list scalars = value_of(source);
  const unsigned from = bits_of(source.getType()), to = bits_of(type);
  // The bits of a floating-point argument are no size, so they are kept from what may assume a limit on one.
  for (term &scalar : scalars) {
    if (!source.getType()->isFPOrFPVectorTy() || from > 64 || !scalar->is_of_launch() || scalar->is_constant())
      continue;
    const interval word = interval::of_signed(from);
    const term bits = at_.pure("bits", {scalar}, word);
    at_.facts.push_back({terms_.truth(true), equal(bits, wrapped(scalar, word)), bits, true});
    scalar = bits;
  }
  if (from == to)
    return scalars;
  if (std::max(from, to) > 64 || std::max(from, to) % std::min(from, to) != 0)
    return pure_value("bitcast" + std::to_string(from), type, scalars);
  term_list result;
  for (const auto [index, scalar] : llvm::enumerate(scalars)) {
    if (from > to) {
      for (unsigned first = 0; first < from; first += to)
        result.push_back(modulo(quotient(scalar, power_of_two(first)), power_of_two(to)));
    } else if (const unsigned first = index * from % to; first == 0) {
      result.push_back(at_.number(scalar, from, false));
    } else {
      result.back() = result.back() + at_.number(scalar, from, false) * power_of_two(first);
    }
  }
  return result;
}

/// The instructions that only move scalars about.
term_list explorer::rearranged(const Instruction &operation) {
  term_list scalars = value_of(*operation.getOperand(0));
  llvm::Type *whole = operation.getOperand(0)->getType();
  if (const auto *member = llvm::dyn_cast<llvm::ExtractValueInst>(&operation))
    return term_list(llvm::ArrayRef(scalars).slice(first_leaf(whole, member->getIndices(), launch_.layout),
                                                   leaves_of(member->getType(), launch_.layout).size()));
  if (const auto *member = llvm::dyn_cast<llvm::InsertValueInst>(&operation)) {
    llvm::copy(value_of(*member->getOperand(1)),
               scalars.begin() + first_leaf(whole, member->getIndices(), launch_.layout));
    return scalars;
  }
  if (const auto *shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&operation)) {
    scalars.append(value_of(*shuffle->getOperand(1)));
    term_list result;
    for (const int index : shuffle->getShuffleMask())
      result.push_back(index < 0 ? at_.arbitrary(range_of(whole)) : scalars[index]);
    return result;
  }
  const llvm::Value &position = *operation.getOperand(operation.getNumOperands() - 1);
  const term index = at_.number(scalar_of(position), std::min(bits_of(position.getType()), 64U), false);
  const bool is_insertion = llvm::isa<llvm::InsertElementInst>(operation);
  term picked = is_insertion ? scalar_of(*operation.getOperand(1)) : at_.arbitrary(range_of(whole));
  for (const auto [place, scalar] : llvm::enumerate(scalars))
    (is_insertion ? scalar : picked) =
        choice(equal(index, place), is_insertion ? picked : scalar, is_insertion ? scalar : picked);
  return is_insertion ? scalars : term_list{picked};
}

/// Null if the operation is not modelled.
term explorer::scalar_operation(const llvm::User &operation, llvm::ArrayRef<term> operands) {
  const unsigned opcode = llvm::Operator::getOpcode(&operation);
  const llvm::Type *source = operation.getOperand(0)->getType();
  const unsigned bits = bits_of(source);
  switch (opcode) {
  case Instruction::Select:
    return choice(is_set(at_, operands[0], 1), operands[1], operands[2]);
  case Instruction::Trunc:
  case Instruction::PtrToInt:
  case Instruction::PtrToAddr:
  case Instruction::AddrSpaceCast:
    return bits_of(operation.getType()) == 1 ? at_.number(operands[0], 1, false) : operands[0];
  case Instruction::IntToPtr:
    return bits < 64 ? at_.number(operands[0], bits, false) : operands[0];
  case Instruction::ZExt:
  case Instruction::SExt:
    return at_.number(operands[0], bits, opcode == Instruction::SExt);
  case Instruction::ICmp: {
    // No address has its top bit set, and as signed numbers those just below an object need no wrap-around.
    const auto &test = llvm::cast<llvm::ICmpInst>(operation);
    return as_number(comparison(at_, source->isPtrOrPtrVectorTy() ? test.getSignedPredicate() : test.getPredicate(),
                                operands[0], operands[1], bits));
  }
  default:
    break;
  }
  if (Instruction::isBinaryOp(opcode) && source->isIntOrIntVectorTy())
    return binary_operation(at_, opcode, operands[0], operands[1], bits);
  if (const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&operation);
      call != nullptr && source->isIntOrIntVectorTy())
    return integer_intrinsic(at_, call->getIntrinsicID(), operands, bits);
  const auto *instruction = llvm::dyn_cast<Instruction>(&operation);
  return instruction != nullptr ? floats_.apply(*instruction, operands) : term();
}

term_list explorer::by_element(const llvm::User &operation, llvm::ArrayRef<const llvm::Value *> operands) {
  std::vector<term_list> values;
  term_list everything;
  for (const llvm::Value *operand : operands) {
    values.push_back(value_of(*operand));
    everything.append(values.back());
  }
  const std::size_t count = leaves_of(operation.getType(), launch_.layout).size();
  const auto is_misshapen = [&](const term_list &value) { return value.size() != 1 && value.size() != count; };
  const bool is_modelled = llvm::isa<llvm::SelectInst>(operation) ||
                           (!operands.empty() && !is_too_wide(&operation) && llvm::none_of(operands, is_too_wide) &&
                            !operation.getType()->isAggregateType() && llvm::none_of(values, is_misshapen));
  term_list result;
  for (std::size_t index = 0; is_modelled && index < count; ++index) {
    term_list scalars;
    for (const term_list &value : values)
      scalars.push_back(value[value.size() == 1 ? 0 : index]);
    result.push_back(scalar_operation(operation, scalars));
    if (!result.back().exists())
      break;
  }
  if (is_modelled && llvm::all_of(result, [](term scalar) { return scalar.exists(); }))
    return result;
  return pure_value(signature_of(operation), operation.getType(), everything);
}

term_list explorer::compute(const llvm::User &operation) {
  switch (llvm::Operator::getOpcode(&operation)) {
  case Instruction::Alloca:
    if (const auto &stack = llvm::cast<llvm::AllocaInst>(operation); !stack.getAllocationSize(launch_.layout))
      give_up(&stack, "a private array whose length is not constant");
    return {launch_.region_of(operation).base};
  case Instruction::GetElementPtr:
    if (operation.getType()->isVectorTy() || llvm::any_of(operation.operand_values(), is_too_wide))
      return arbitrary_value(operation.getType());
    return {address_of(llvm::cast<llvm::GEPOperator>(operation))};
  case Instruction::BitCast:
    return reinterpreted(*operation.getOperand(0), operation.getType());
  case Instruction::Freeze:
    return value_of(*operation.getOperand(0));
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector:
    if (const auto *instruction = llvm::dyn_cast<Instruction>(&operation))
      return rearranged(*instruction);
    return arbitrary_value(operation.getType());
  default:
    return by_element(operation, llvm::to_vector<3>(operation.operand_values()));
  }
}

} // namespace sheath::verify
