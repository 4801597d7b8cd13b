#include "codegen/guards/positions.hpp"

#include "codegen/guards/checks.hpp"
#include "verify/trace/names.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/Operator.h>

namespace sheath::codegen::guards {
namespace {

constexpr llvm::Value *located::*fields[] = {&located::position, &located::size, &located::region};

region region_of_type(std::string name, llvm::Type *type, std::uint64_t count, const llvm::DataLayout &layout) {
  const std::uint64_t bytes = layout.getTypeAllocSize(type) * count;
  while (type->isArrayTy())
    type = type->getArrayElementType();
  return {std::move(name), std::max<std::uint64_t>(layout.getTypeAllocSize(type), 1), bytes};
}

region region_of(const llvm::Value &origin, const ir::kernel &kernel) {
  const llvm::DataLayout &layout = kernel.function->getDataLayout();
  if (const auto *stack = llvm::dyn_cast<llvm::AllocaInst>(&origin))
    return region_of_type(origin.hasName() ? verify::source_name(origin) : "(the captures)", stack->getAllocatedType(),
                          llvm::cast<llvm::ConstantInt>(stack->getArraySize())->getZExtValue(), layout);
  if (const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&origin))
    return region_of_type(verify::source_name(origin), variable->getValueType(), 1, layout);
  if (const auto *copy = llvm::dyn_cast<llvm::Argument>(&origin))
    return region_of_type(kernel.parameters[copy->getArgNo()].name, copy->getParamByValType(), 1, layout);
  return {"nullptr", 1, 0};
}

} // namespace

locator::locator(const ir::kernel &kernel, llvm::ArrayRef<unsigned> pointers, std::vector<region> &regions)
    : kernel_(kernel), pointers_(pointers), regions_(regions), builder_(kernel.function->getContext()) {
  if (regions.empty())
    for (const unsigned each : pointers)
      regions.push_back({kernel.parameters[each].name.empty() ? "(a pointer)" : kernel.parameters[each].name,
                         std::max(kernel.parameters[each].element_size, 1U), 0});
}

located locator::at_origin(llvm::Value *origin) {
  const auto *parameter = llvm::dyn_cast<llvm::Argument>(origin);
  if (parameter != nullptr && !parameter->hasByValAttr()) {
    const unsigned number = llvm::find(pointers_, parameter->getArgNo()) - pointers_.begin();
    const bounds_parameters limits = bounds_of(*kernel_.function, number, pointers_.size());
    const ir::parameter &source = kernel_.parameters[parameter->getArgNo()];
    const bool is_local_accessor = source.kind == abi::argument_kind::local && !source.extent.empty();
    return {is_local_accessor ? builder_.getInt64(0) : limits.before, limits.size, builder_.getInt32(number)};
  }
  const region made = region_of(*origin, kernel_);
  const auto is_same = [&](const region &old) {
    return std::tie(old.name, old.element_size, old.bytes) == std::tie(made.name, made.element_size, made.bytes);
  };
  const std::size_t number = llvm::find_if(llvm::drop_begin(regions_, pointers_.size()), is_same) - regions_.begin();
  if (number == regions_.size())
    regions_.push_back(made);
  return {builder_.getInt64(0), builder_.getInt64(made.bytes), builder_.getInt32(number)};
}

void locator::insert_after(llvm::Value *address) {
  if (auto *instruction = llvm::dyn_cast<llvm::Instruction>(address)) {
    builder_.SetInsertPoint(*instruction->getInsertionPointAfterDef());
    builder_.SetCurrentDebugLocation(instruction->getDebugLoc());
  } else {
    builder_.SetInsertPointPastAllocas(kernel_.function); // all that is built for a constant folds
  }
}

/// Where there is one origin, only the position has to be chosen.
located locator::merge(llvm::Instruction &choice) {
  const ir::value_list origins = origins_.origins_of(&choice);
  located made = at_origin(origins.front());
  const auto varying = llvm::ArrayRef(fields).take_front(origins.size() == 1 ? 1 : std::size(fields));
  if (auto *phi = llvm::dyn_cast<llvm::PHINode>(&choice)) {
    builder_.SetInsertPoint(phi);
    for (const auto field : varying)
      made.*field = builder_.CreatePHI((made.*field)->getType(), phi->getNumIncomingValues());
    unfinished_.push_back(phi);
    return made;
  }
  const located if_true = derive(choice.getOperand(1));
  const located if_false = derive(choice.getOperand(2));
  insert_after(&choice);
  for (const auto field : varying)
    made.*field = builder_.CreateSelect(choice.getOperand(0), if_true.*field, if_false.*field);
  return made;
}

located locator::step_from(llvm::Value *source, llvm::Value *address) {
  located made = derive(source);
  const unsigned opcode = llvm::Operator::getOpcode(address);
  if (llvm::Instruction::isCast(opcode) || opcode == llvm::Instruction::Freeze)
    return made;
  insert_after(address);
  llvm::Type *word = builder_.getInt64Ty();
  llvm::Value *step = nullptr;
  if (auto *element = llvm::dyn_cast<llvm::GEPOperator>(address))
    step = builder_.CreateSExt(llvm::emitGEPOffset(&builder_, kernel_.function->getDataLayout(), element, true), word);
  else if (opcode == llvm::Instruction::Add)
    step =
        llvm::cast<llvm::User>(address)->getOperand(llvm::cast<llvm::User>(address)->getOperand(0) == source ? 1 : 0);
  else
    step = builder_.CreateSub(builder_.CreateBitOrPointerCast(address, word),
                              builder_.CreateBitOrPointerCast(source, word));
  made.position = builder_.CreateAdd(made.position, step);
  return made;
}

located locator::derive(llvm::Value *address) {
  if (const auto old = known_.find(address); old != known_.end())
    return old->second;
  const ir::value_list sources = ir::sources_of(address);
  const located made = sources.empty() ? at_origin(address)
                       : llvm::isa<llvm::PHINode, llvm::SelectInst>(address)
                           ? merge(*llvm::cast<llvm::Instruction>(address))
                           : step_from(sources.front(), address);
  return known_[address] = made;
}

located locator::locate(llvm::Value *address) {
  const located found = derive(address);
  while (!unfinished_.empty()) {
    llvm::PHINode *phi = unfinished_.back();
    unfinished_.pop_back();
    const located merged = known_.at(phi);
    for (unsigned way = 0; way < phi->getNumIncomingValues(); ++way) {
      const located incoming = derive(phi->getIncomingValue(way));
      for (const auto field : fields)
        if (auto *own = llvm::dyn_cast<llvm::PHINode>(merged.*field))
          own->addIncoming(incoming.*field, phi->getIncomingBlock(way));
    }
  }
  return found;
}

} // namespace sheath::codegen::guards
