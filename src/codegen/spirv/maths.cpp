#include "ir/maths.hpp"

#include "codegen/spirv/library.hpp"
#include "codegen/spirv/passes.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace sheath::codegen::spirv {
namespace {

/// Intrinsics and C functions that OpenCL, or our library, has under another name.
constexpr std::pair<llvm::StringRef, llvm::StringRef> other_names[] = {
    {"llrint", "lrint"}, {"llround", "lround"}, {"maximumnum", "fmax"}, {"maxnum", "fmax"},    {"minimumnum", "fmin"},
    {"minnum", "fmin"},  {"nearbyint", "rint"}, {"powi", "pown"},       {"roundeven", "rint"}, {"scalbn", "ldexp"}};

/// The name, for `double`, of the function that an instruction needs. Empty if it needs none.
llvm::StringRef function_for(const llvm::Instruction &instruction) {
  if (instruction.getOpcode() == llvm::Instruction::FRem)
    return "fmod";
  const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr || call->getCalledFunction() == nullptr)
    return "";
  llvm::StringRef name = call->getCalledFunction()->getName();
  if (name.consume_front("llvm."))
    name = name.split('.').first;
  else if (!ir::is_maths_function(name))
    return "";
  else if (name.ends_with("f") && name != "erf" && name != "modf")
    name = name.drop_back();
  const auto *row = llvm::find_if(other_names, [&](const auto &each) { return each.first == name; });
  return row != std::end(other_names) ? row->second : ir::is_maths_function(name) ? name : "";
}

/// An intrinsic returns a pair where C has pointers.
llvm::Value *call_for_pair(llvm::IRBuilder<> &builder, const std::string &name, llvm::Value *argument,
                           llvm::StructType &pair) {
  llvm::Function &entry = *builder.GetInsertBlock()->getParent();
  const unsigned returned = find_in_library(*entry.getParent(), name)->getReturnType()->isVoidTy() ? 0 : 1;
  llvm::SmallVector<llvm::Value *> arguments{argument};
  for (llvm::Type *each : pair.elements().drop_front(returned))
    arguments.push_back(llvm::IRBuilder<>(&entry.getEntryBlock().front()).CreateAlloca(each));
  llvm::Value *result = call_library(builder, name, arguments), *both = llvm::PoisonValue::get(&pair);
  for (unsigned index = 0; index < 2; ++index)
    both = builder.CreateInsertValue(
        both,
        index < returned ? result : builder.CreateLoad(pair.getElementType(index), arguments[1 + index - returned]),
        index);
  return both;
}

llvm::Value *lowered(llvm::Instruction &instruction, llvm::StringRef name) {
  llvm::IRBuilder<> builder(&instruction);
  auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  auto arguments = llvm::to_vector_of<llvm::Value *>(call != nullptr ? call->args() : instruction.operands());
  const auto *real = llvm::find_if(arguments, [](llvm::Value *each) { return each->getType()->isFPOrFPVectorTy(); });
  if (real == arguments.end() || !((*real)->getType()->isFloatTy() || (*real)->getType()->isDoubleTy()))
    return nullptr;
  const char *suffix = (*real)->getType()->isFloatTy() ? "f" : "";
  if (llvm::is_contained({"j0", "j1", "y0", "y1"}, name)) {
    arguments.insert(arguments.begin(), builder.getInt32(name.back() - '0'));
    name = name.front() == 'j' ? "jn" : "yn";
  }
  const std::string own_name = name.str() + suffix;
  const llvm::Function *own = find_in_library(*instruction.getModule(), own_name);
  if (auto *pair = llvm::dyn_cast<llvm::StructType>(instruction.getType()))
    return own != nullptr ? call_for_pair(builder, own_name, arguments.front(), *pair) : nullptr;
  if (own == nullptr)
    return call_built_in(builder, name, instruction.getType(), arguments);
  llvm::Value *result = call_library(builder, own_name, arguments);
  return result->getType()->isIntegerTy() ? builder.CreateTrunc(result, instruction.getType()) : result;
}

} // namespace

void lower_maths(llvm::Function &entry) {
  for (llvm::Instruction *each : instructions_of(entry))
    if (const llvm::StringRef name = function_for(*each); !name.empty())
      replace(*each, lowered(*each, name));
}

} // namespace sheath::codegen::spirv
