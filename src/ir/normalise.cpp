#include "ir/normalise.hpp"

#include "ir/hierarchy/hierarchy.hpp"
#include "ir/lower.hpp"
#include "ir/promote.hpp"
#include "ir/repeated_calls.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace sheath::ir {
namespace {

constexpr llvm::StringLiteral kept_attribute = "sheath-kept", exported_attribute = "sheath-exported";

/// Clang passes the address of an annotated field through a call, which would keep the whole object in memory.
void remove_field_annotations(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr || call->getIntrinsicID() != llvm::Intrinsic::ptr_annotation)
      continue;
    call->replaceAllUsesWith(call->getArgOperand(0));
    call->eraseFromParent();
  }
}

/// Folds what is constant, and nothing else. Returns whether an instruction went, which may let SROA do more.
bool fold_constants(llvm::Function &function) {
  bool folded = false;
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    llvm::Constant *value = llvm::ConstantFoldInstruction(&instruction, function.getDataLayout());
    if (value == nullptr || llvm::isa<llvm::PoisonValue>(value)) // what is undefined stays, for the verifier to see
      continue;
    instruction.replaceAllUsesWith(value);
    instruction.eraseFromParent();
    folded = true;
  }
  folded |= llvm::removeUnreachableBlocks(function);
  for (llvm::BasicBlock &block : llvm::make_early_inc_range(function))
    llvm::MergeBlockIntoPredecessor(&block);
  return folded;
}

void fold_and_promote(llvm::Function &function, pass_runner &passes) {
  do
    promote_variables(function, passes);
  while (fold_constants(function) && llvm::any_of(function.getEntryBlock(), llvm::IsaPred<llvm::AllocaInst>));
}

/// Inlines from the leaves up, so that each function is brought into SSA form once, while it is small.
class flattener {
public:
  explicit flattener(const llvm::SmallPtrSetImpl<llvm::Function *> &kernels) : kernels_(kernels) {}

  /// False if the function grows too large.
  bool flatten(llvm::Function &function) {
    if (!done_.try_emplace(&function, false).second)
      return true;
    prepare(function);
    take_in_wrappers(function);

    std::vector<llvm::CallInst *> calls;
    std::size_t size = function.getInstructionCount();
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
      auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      llvm::Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee == nullptr || callee->isDeclaration())
        continue;
      if (!flatten(*callee))
        return false;
      if (!done_[callee] || callee->hasFnAttribute(kept_attribute)) // in the first case, this call is recursive
        continue;
      calls.push_back(call);
      size += callee->getInstructionCount();
      if (size > max_instructions)
        return false;
    }
    for (llvm::CallInst *call : calls) {
      llvm::InlineFunctionInfo unused;
      inline_call(*call, unused);
    }
    fold_and_promote(function, passes_);
    done_[&function] = true;
    return true;
  }

private:
  static void prepare(llvm::Function &function) {
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    function.removeFnAttr(llvm::Attribute::NoInline);
    remove_unwinding(function);
    remove_field_annotations(function);
  }

  /// A call that cannot be inlined stays. A body that is no longer needed goes at once, so that its memory is used again.
  void inline_call(llvm::CallInst &call, llvm::InlineFunctionInfo &outcome) const {
    llvm::Function &callee = *call.getCalledFunction();
    if (llvm::InlineFunction(call, outcome).isSuccess() && callee.use_empty() && !kernels_.contains(&callee)) {
      callee.deleteBody();
      callee.setComdat(nullptr);
    }
  }

  /// The number of instructions that a function would have with its calls inlined, and nothing promoted.
  std::size_t weight_of(const llvm::Function &function) {
    if (const auto [known, is_new] = weights_.try_emplace(&function, 0); !is_new)
      return known->second;
    std::size_t weight = 0;
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
      const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      weight += 1 + (call != nullptr && call->getCalledFunction() ? weight_of(*call->getCalledFunction()) : 0);
    }
    return weights_[&function] = std::min<std::size_t>(weight, max_instructions);
  }

  /// From the leaves up, much code under a chain of single calls would be copied once for each of them. So such a chain
  /// is inlined from the top.
  void take_in_wrappers(llvm::Function &function) {
    constexpr std::size_t much_code = 4000;
    std::vector<llvm::CallBase *> calls;
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
        calls.push_back(call);
    while (!calls.empty()) {
      auto &call = llvm::cast<llvm::CallInst>(*calls.back());
      calls.pop_back();
      llvm::Function *callee = call.getCalledFunction();
      if (callee == nullptr || !callee->hasOneUse() || done_.contains(callee) || kernels_.contains(callee) ||
          callee->hasFnAttribute(kept_attribute) || weight_of(*callee) < much_code)
        continue;
      prepare(*callee);
      promote_variables(*callee, passes_);
      llvm::InlineFunctionInfo outcome;
      inline_call(call, outcome);
      llvm::append_range(calls, outcome.InlinedCallSites);
    }
  }

  /// Nothing is thrown in a kernel.
  static void remove_unwinding(llvm::Function &function) {
    if (!function.hasPersonalityFn())
      return;
    for (llvm::BasicBlock &block : function)
      if (auto *invoke = llvm::dyn_cast<llvm::InvokeInst>(block.getTerminator()))
        llvm::changeToCall(invoke);
    llvm::EliminateUnreachableBlocks(function);
    function.setPersonalityFn(nullptr);
  }

  const llvm::SmallPtrSetImpl<llvm::Function *> &kernels_;
  pass_runner passes_;
  llvm::DenseMap<const llvm::Function *, std::size_t> weights_;
  llvm::DenseMap<llvm::Function *, bool> done_;
};

} // namespace

void fold_and_promote(llvm::Function &function) {
  pass_runner passes;
  while (fold_constants(function)) {
  }
  fold_and_promote(function, passes);
}

void keep_apart(llvm::Function &function, llvm::StringRef name, bool is_exported) {
  function.addFnAttr(kept_attribute, name);
  if (is_exported)
    function.addFnAttr(exported_attribute);
}

llvm::StringRef kept_name(const llvm::Function &function) {
  return function.getFnAttribute(kept_attribute).getValueAsString();
}

void forget_kept(llvm::Module &module) {
  for (llvm::Function &function : module) {
    function.removeFnAttr(kept_attribute);
    function.removeFnAttr(exported_attribute);
  }
}

llvm::Error normalise(program &kernels) {
  llvm::SmallPtrSet<llvm::Function *, 32> roots;
  for (const kernel &each : kernels.kernels)
    roots.insert(each.function);
  std::vector<llvm::Function *> exported;
  for (llvm::Function &function : *kernels.module)
    if (function.hasFnAttribute(exported_attribute) && !function.isDeclaration() && roots.insert(&function).second)
      exported.push_back(&function);
  const auto too_large = [](const llvm::Twine &subject, const report::location &where) {
    return report::refusal("input.too-large",
                           subject + "' has more than " + llvm::Twine(max_instructions) +
                               " instructions once its calls are inlined; split it",
                           where);
  };
  flattener flat(roots);
  for (const kernel &each : kernels.kernels)
    if (most_copies(*each.function) > max_instructions || !flat.flatten(*each.function))
      return too_large("kernel '" + each.name, each.where);
  for (llvm::Function *each : exported)
    if (!flat.flatten(*each))
      return too_large("function '" + kept_name(*each), {kernels.module->getSourceFileName()});
  for (llvm::Function &function : *kernels.module) {
    if (function.isDeclaration())
      continue;
    function.setComdat(nullptr);
    function.setVisibility(llvm::GlobalValue::DefaultVisibility);
    function.setLinkage(roots.contains(&function) ? llvm::GlobalValue::ExternalLinkage
                                                  : llvm::GlobalValue::InternalLinkage);
  }
  pass_runner().run(*kernels.module, "globaldce");
  for (llvm::Function &function : *kernels.module) {
    lower_source_builtins(function);
    lower_group_builtins(function);
  }
  return llvm::Error::success();
}

} // namespace sheath::ir
