#include "ir/origins.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace sheath::ir {
namespace {

using llvm::Instruction;

constexpr unsigned deepest_arithmetic = 6;

/// How many times an integer has an address added into it: 1 for an address, and 0 for a distance.
int addresses_in(const llvm::Value *integer, unsigned depth = 0) {
  const auto *step = llvm::dyn_cast<llvm::Operator>(integer);
  if (step == nullptr || depth > deepest_arithmetic || !integer->getType()->isIntegerTy(64))
    return 0;
  const auto in_operand = [&](const llvm::Value *operand) { return addresses_in(operand, depth + 1); };
  switch (step->getOpcode()) {
  case Instruction::PtrToInt:
    return 1;
  case Instruction::Add:
  case Instruction::Or:
    return in_operand(step->getOperand(0)) + in_operand(step->getOperand(1));
  case Instruction::Sub:
    return in_operand(step->getOperand(0)) - in_operand(step->getOperand(1));
  case Instruction::And: { // only a mask that rounds down leaves an address
    const auto *mask = llvm::dyn_cast<llvm::ConstantInt>(step->getOperand(1));
    return mask != nullptr && mask->getValue().isNegatedPowerOf2() ? in_operand(step->getOperand(0)) : 0;
  }
  case Instruction::PHI:
  case Instruction::Select:
    return step->getNumOperands() <= 3 &&
           llvm::any_of(step->operand_values(), [&](const llvm::Value *each) { return in_operand(each) == 1; });
  default:
    return 0;
  }
}

/// Whether an integer is made with the help of an address, as the distance between two allocations is.
bool involves_address(const llvm::Value *integer, unsigned depth = 0) {
  const auto *step = llvm::dyn_cast<llvm::BinaryOperator>(integer);
  if (step != nullptr && step->getOpcode() == Instruction::And && addresses_in(step) == 0)
    return false; // a misalignment
  return llvm::isa<llvm::PtrToIntOperator>(integer) ||
         (step != nullptr && depth < deepest_arithmetic &&
          llvm::any_of(step->operand_values(), [&](auto *each) { return involves_address(each, depth + 1); }));
}

value_list sources_of_sum(llvm::Operator &sum) {
  for (const unsigned side : {0, 1})
    if (addresses_in(&sum) == 1 && addresses_in(sum.getOperand(side)) == 1 &&
        !involves_address(sum.getOperand(1 - side)))
      return {sum.getOperand(side)};
  return {};
}

} // namespace

value_list sources_of(llvm::Value *address) {
  auto *step = llvm::dyn_cast<llvm::Operator>(address);
  if (step == nullptr || (!address->getType()->isPointerTy() && !address->getType()->isIntegerTy(64)))
    return {};
  switch (step->getOpcode()) {
  case Instruction::GetElementPtr:
  case Instruction::AddrSpaceCast:
  case Instruction::Freeze:
  case Instruction::IntToPtr:
  case Instruction::PtrToInt:
    return {step->getOperand(0)};
  case Instruction::Select:
    return {step->getOperand(1), step->getOperand(2)};
  case Instruction::PHI:
    return value_list(step->operand_values());
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::And:
  case Instruction::Or:
    return sources_of_sum(*step);
  default:
    const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(address);
    return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::ptrmask ? value_list{call->getArgOperand(0)}
                                                                                 : value_list{};
  }
}

bool is_origin(const llvm::Value *value) {
  if (const auto *variable = llvm::dyn_cast<llvm::AllocaInst>(value))
    return llvm::isa<llvm::ConstantInt>(variable->getArraySize());
  if (const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(value))
    return variable->hasInitializer();
  return llvm::isa<llvm::ConstantPointerNull, llvm::UndefValue>(value) ||
         (llvm::isa<llvm::Argument>(value) && value->getType()->isPointerTy());
}

value_list origin_finder::origins_of(llvm::Value *address) {
  while (auto *element = llvm::dyn_cast<llvm::GEPOperator>(address))
    address = element->getPointerOperand();
  const auto [entry, is_new] = known_.try_emplace(address);
  if (!is_new)
    return entry->second;
  value_list origins;
  llvm::SmallSetVector<llvm::Value *, 16> reached;
  reached.insert(address);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const value_list sources = sources_of(reached[next]);
    if (sources.empty() && !is_origin(reached[next]))
      return {};
    if (sources.empty())
      origins.push_back(reached[next]);
    reached.insert_range(sources);
  }
  return entry->second = origins;
}

} // namespace sheath::ir
