#include "verify/guards/plan.hpp"

#include "ir/origins.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::verify {
namespace {

/// What a check's tag has room for, besides the pointers.
constexpr std::size_t most_variables = (1U << abi::region_bits) - abi::max_guarded_pointers;

bool prints_a_string(llvm::StringRef format) {
  for (format = format.split('%').second; !format.empty(); format = format.drop_front().split('%').second) {
    format = format.drop_until([](char c) { return llvm::isAlpha(c) || c == '%'; });
    if (format.empty() || format.front() == 's')
      return !format.empty();
  }
  return false;
}

/// Whether a call that may do anything with a pointer in fact reads a literal, or only prints the address.
bool is_harmless(const llvm::CallBase &call, const ir::value_list &origins) {
  const auto is_literal = [](const llvm::Value *origin) {
    const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(origin);
    return variable != nullptr && variable->isConstant();
  };
  llvm::StringRef format;
  return (!origins.empty() && llvm::all_of(origins, is_literal)) ||
         (call.getCalledOperand()->getName() == "printf" &&
          llvm::getConstantStringInfo(call.getArgOperand(0), format) && !prints_a_string(format));
}

/// As most accesses to a closure or a temporary are. They need neither a proof nor a mention.
bool is_plainly_inside(const ir::access &made, const llvm::DataLayout &layout) {
  const llvm::Value *address = made.address->get();
  llvm::APInt offset(layout.getIndexTypeSizeInBits(address->getType()), 0);
  const auto *variable =
      llvm::dyn_cast<llvm::AllocaInst>(address->stripAndAccumulateConstantOffsets(layout, offset, true));
  const auto *bytes = llvm::dyn_cast_if_present<llvm::ConstantInt>(made.bytes);
  const std::optional<llvm::TypeSize> size = variable != nullptr ? variable->getAllocationSize(layout) : std::nullopt;
  return size && bytes != nullptr && offset.ule(size->getFixedValue()) &&
         bytes->getValue().ule(size->getFixedValue() - offset.getZExtValue());
}

} // namespace

access_survey survey_accesses(const ir::kernel &kernel) {
  access_survey found;
  ir::origin_finder finder;
  llvm::SetVector<unsigned, std::vector<unsigned>> pointers;
  llvm::DenseSet<const llvm::Value *> variables;
  const auto has_room_for = [&](const llvm::Value *origin) {
    const auto *parameter = llvm::dyn_cast<llvm::Argument>(origin);
    if (parameter == nullptr || parameter->hasByValAttr())
      return variables.contains(origin) || (variables.size() < most_variables && variables.insert(origin).second);
    return pointers.contains(parameter->getArgNo()) ||
           (pointers.size() < abi::max_guarded_pointers && pointers.insert(parameter->getArgNo()));
  };
  for (llvm::Instruction &instruction : llvm::instructions(*kernel.function)) {
    for (const ir::access &made : ir::accesses_of(instruction)) {
      if (is_plainly_inside(made, instruction.getDataLayout()))
        continue;
      ir::value_list origins = finder.origins_of(made.address->get());
      if (made.bytes != nullptr && !origins.empty() && llvm::all_of(origins, has_room_for))
        found.guardables.push_back({&instruction, made, std::move(origins)});
      else if (made.bytes != nullptr || !is_harmless(llvm::cast<llvm::CallBase>(instruction), origins))
        found.unguarded.push_back(&instruction);
    }
  }
  found.pointers = pointers.takeVector();
  return found;
}

} // namespace sheath::verify
