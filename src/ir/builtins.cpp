#include "ir/builtins.hpp"

#include "ir/kernel.hpp"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Module.h>

namespace sheath::ir {
namespace {

/// Every argument and result is an `i32`. A built-in with a range of results reads only the launch's geometry.
struct signature {
  llvm::StringRef name;
  unsigned arguments;
  bool returns;
  std::uint32_t lowest = 0;
  std::uint32_t limit = 0;
};

constexpr std::uint32_t group_limit = 1U << 31;

// In the order of `builtin`.
constexpr signature signatures[] = {
    {"__sheath_local_id", 1, true, 0, abi::max_group_size},
    {"__sheath_local_size", 1, true, 1, abi::max_group_size + 1},
    {"__sheath_group_id", 1, true, 0, group_limit - 1},
    {"__sheath_group_count", 1, true, 1, group_limit},
    {"__sheath_lane", 0, true, 0, abi::sub_group_size},
    {"__sheath_barrier", 1, false},
    {"__sheath_sub_group_barrier", 1, false},
    {"__sheath_shuffle", 3, true},
    {"__sheath_ballot", 2, true},
    {"__sheath_grid_barrier", 0, false},
    {"__sheath_tally", 1, true},
    {"__sheath_precondition", 1, false},
    {"__sheath_assumption", 1, false},
    {"__sheath_other", 1, true},
};

constexpr llvm::StringLiteral text_kind = "sheath.text";
constexpr llvm::StringLiteral texel_attribute = "sheath.texel";

// In the order of `abi::scope`. These are the names that LLVM's NVPTX back end knows, but for the sub-group's.
constexpr llvm::StringRef scope_names[] = {"singlethread", "subgroup", "block", "device", ""};

} // namespace

std::optional<builtin> builtin_of(const llvm::Value &value) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&value);
  const llvm::Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || callee->isIntrinsic())
    return std::nullopt;
  const auto *found = llvm::find_if(signatures, [&](const signature &s) { return s.name == callee->getName(); });
  return found == std::end(signatures) ? std::nullopt : std::optional(static_cast<builtin>(found - signatures));
}

unsigned axis_of(const llvm::CallBase &call) {
  return llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getZExtValue();
}

llvm::Function *declare(llvm::Module &module, builtin which) {
  const signature &wanted = signatures[static_cast<int>(which)];
  llvm::Type *word = llvm::Type::getInt32Ty(module.getContext());
  auto *type = llvm::FunctionType::get(wanted.returns ? word : llvm::Type::getVoidTy(module.getContext()),
                                       llvm::SmallVector<llvm::Type *>(wanted.arguments, word), false);
  auto *function = llvm::cast<llvm::Function>(module.getOrInsertFunction(wanted.name, type).getCallee());
  function->setAttributes({});
  function->setDoesNotThrow();
  function->setWillReturn();
  function->addFnAttr(llvm::Attribute::NoCallback);
  if (wanted.limit != 0) {
    function->setDoesNotAccessMemory();
    function->setSpeculatable();
    function->addRetAttr(llvm::Attribute::NoUndef);
    function->addRangeRetAttr({llvm::APInt(32, wanted.lowest), llvm::APInt(32, wanted.limit)});
  } else {
    function->setConvergent();
    if (wanted.returns)
      function->setOnlyAccessesInaccessibleMemory();
  }
  return function;
}

llvm::CallInst *call(llvm::IRBuilderBase &builder, builtin which, llvm::ArrayRef<llvm::Value *> arguments) {
  return builder.CreateCall(declare(*builder.GetInsertBlock()->getModule(), which), arguments);
}

llvm::StringRef text_of(const llvm::CallBase &annotation) {
  const llvm::MDNode *node = annotation.getMetadata(text_kind);
  return node == nullptr ? "" : llvm::cast<llvm::MDString>(node->getOperand(0))->getString();
}

void set_text(llvm::CallBase &annotation, llvm::StringRef text) {
  llvm::LLVMContext &context = annotation.getContext();
  annotation.setMetadata(text_kind, llvm::MDNode::get(context, llvm::MDString::get(context, text)));
}

llvm::CallInst *call(llvm::IRBuilderBase &builder, opaque kind, llvm::StringRef name, llvm::Type *result,
                     llvm::ArrayRef<llvm::Value *> arguments) {
  llvm::SmallVector<llvm::Type *> types;
  for (const llvm::Value *argument : arguments)
    types.push_back(argument->getType());
  llvm::FunctionType *type = llvm::FunctionType::get(result, types, false);

  llvm::Module &module = *builder.GetInsertBlock()->getModule();
  std::string symbol;
  llvm::raw_string_ostream(symbol) << name << '.' << *type;
  auto *function = llvm::cast<llvm::Function>(module.getOrInsertFunction(symbol, type).getCallee());
  function->setDoesNotThrow();
  function->setWillReturn();
  function->setMemoryEffects(kind == opaque::arbitrary ? llvm::MemoryEffects::inaccessibleMemOnly()
                                                       : llvm::MemoryEffects::none());
  if (kind == opaque::texel)
    function->addFnAttr(texel_attribute);
  return builder.CreateCall(function, arguments);
}

bool is_texel(const llvm::CallBase &call) { return call.hasFnAttr(texel_attribute); }

bool is_dynamic_shared(const llvm::GlobalVariable &variable) {
  return variable.getAddressSpace() == space::local && variable.isDeclaration();
}

llvm::SyncScope::ID sync_scope(llvm::LLVMContext &context, abi::scope scope) {
  return context.getOrInsertSyncScopeID(scope_names[static_cast<int>(scope)]);
}

abi::scope scope_of(const llvm::Instruction &atomic) {
  const llvm::SyncScope::ID id = llvm::getAtomicSyncScopeID(&atomic).value_or(llvm::SyncScope::System);
  const auto *found = llvm::find(scope_names, atomic.getContext().getSyncScopeName(id).value_or(""));
  return found == std::end(scope_names) ? abi::scope::system : static_cast<abi::scope>(found - scope_names);
}

} // namespace sheath::ir
