#include "ir/lower.hpp"

#include "ir/builtins.hpp"
#include "ir/calls.hpp"
#include "ir/kernel.hpp"
#include "ir/pipes.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace sheath::ir {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

/// The value of an enumeration argument, or `otherwise` where it is not a constant up to that.
template <class Enum>
Enum constant_or(const llvm::Value *value, Enum otherwise) {
  const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(value);
  return constant == nullptr ? otherwise : static_cast<Enum>(constant->getLimitedValue(static_cast<int>(otherwise)));
}

/// The order and scope that end the arguments of a call. One that is decided at run time becomes the strongest.
struct ordering {
  AtomicOrdering order;
  llvm::SyncScope::ID scope;

  explicit ordering(const llvm::CallInst &call) {
    constexpr AtomicOrdering orders[] = {AtomicOrdering::Monotonic, AtomicOrdering::Acquire, AtomicOrdering::Release,
                                         AtomicOrdering::AcquireRelease, AtomicOrdering::SequentiallyConsistent};
    order = orders[static_cast<int>(constant_or(call.getArgOperand(call.arg_size() - 2), abi::order::seq_cst))];
    scope = sync_scope(call.getContext(), constant_or(call.getArgOperand(call.arg_size() - 1), abi::scope::system));
  }

  AtomicOrdering for_load() const { return llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(order); }
  AtomicOrdering for_store() const {
    if (order == AtomicOrdering::AcquireRelease)
      return AtomicOrdering::Release;
    return order == AtomicOrdering::Acquire ? AtomicOrdering::Monotonic : order;
  }
};

llvm::Value *lower_atomic(llvm::IRBuilder<> &builder, llvm::CallInst &call) {
  if (!llvm::isa<llvm::ConstantInt>(call.getArgOperand(1)))
    return nullptr;
  const auto op = constant_or(call.getArgOperand(1), abi::atomic_op::float_max);
  const ordering how(call);
  llvm::Value *address = call.getArgOperand(0);
  llvm::Value *operand = call.getArgOperand(2);
  llvm::Type *bits = call.getType();
  const llvm::Align alignment(bits->getIntegerBitWidth() / 8);

  if (op == abi::atomic_op::load) {
    llvm::LoadInst *load = builder.CreateAlignedLoad(bits, address, alignment);
    load->setAtomic(how.for_load(), how.scope);
    return load;
  }
  if (op == abi::atomic_op::store) {
    builder.CreateAlignedStore(operand, address, alignment)->setAtomic(how.for_store(), how.scope);
    return operand;
  }
  // In the order of `abi::atomic_op`, from `exchange` on.
  constexpr AtomicRMWInst::BinOp operations[] = {
      AtomicRMWInst::Xchg, AtomicRMWInst::Add,  AtomicRMWInst::Sub, AtomicRMWInst::And,  AtomicRMWInst::Or,
      AtomicRMWInst::Xor,  AtomicRMWInst::Min,  AtomicRMWInst::Max, AtomicRMWInst::UMin, AtomicRMWInst::UMax,
      AtomicRMWInst::FAdd, AtomicRMWInst::FMin, AtomicRMWInst::FMax};
  const AtomicRMWInst::BinOp operation = operations[static_cast<int>(op) - static_cast<int>(abi::atomic_op::exchange)];
  if (AtomicRMWInst::isFPOperation(operation))
    operand = builder.CreateBitCast(operand, bits->isIntegerTy(32) ? builder.getFloatTy() : builder.getDoubleTy());
  return builder.CreateBitCast(builder.CreateAtomicRMW(operation, address, operand, alignment, how.order, how.scope),
                               bits);
}

llvm::Value *lower_compare_exchange(llvm::IRBuilder<> &builder, llvm::CallInst &call) {
  const ordering how(call);
  return builder.CreateExtractValue(builder.CreateAtomicCmpXchg(call.getArgOperand(0), call.getArgOperand(1),
                                                                call.getArgOperand(2), llvm::MaybeAlign(), how.order,
                                                                how.for_load(), how.scope),
                                    0);
}

llvm::Value *lower_fence(llvm::IRBuilder<> &builder, llvm::CallInst &call) {
  if (const ordering how(call); how.order != AtomicOrdering::Monotonic)
    builder.CreateFence(how.order, how.scope);
  return builder.getTrue(); // there is no result to replace
}

llvm::Value *group_words(llvm::IRBuilder<> &builder, llvm::Module &module) {
  constexpr llvm::StringRef name = "sheath_group_words";
  llvm::Type *type = llvm::ArrayType::get(builder.getInt64Ty(), 2 * abi::max_group_size / abi::sub_group_size);
  llvm::Constant *words = module.getOrInsertGlobal(name, type, [&] {
    auto *made =
        new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage, llvm::UndefValue::get(type),
                                 name, nullptr, llvm::GlobalValue::NotThreadLocal, space::local);
    made->setAlignment(llvm::Align(8));
    return made;
  });
  return builder.CreateAddrSpaceCast(words, builder.getPtrTy());
}

llvm::Value *approximate(llvm::Value *value) {
  if (auto *operation = llvm::dyn_cast<llvm::Instruction>(value);
      llvm::isa<llvm::FPMathOperator>(value) && value->hasOneUse() && operation != nullptr)
    operation->setHasApproxFunc(true);
  return value;
}

/// An axis past the third has one work-item, as in OpenCL.
llvm::Value *select_axis(llvm::IRBuilder<> &builder, builtin which, llvm::Value *axis) {
  const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(axis);
  if (constant != nullptr && constant->getZExtValue() < 3)
    return nullptr;
  llvm::Value *result = builder.getInt32(which == builtin::local_size || which == builtin::group_count ? 1 : 0);
  for (unsigned each = 0; each < 3 && constant == nullptr; ++each)
    result = builder.CreateSelect(builder.CreateICmpEQ(axis, builder.getInt32(each)),
                                  call(builder, which, builder.getInt32(each)), result);
  return result;
}

/// What stands for `call` from now on, or null if it stays.
llvm::Value *lowered(llvm::CallInst &call) {
  llvm::IRBuilder<> builder(&call);
  if (call.getIntrinsicID() == llvm::Intrinsic::fmuladd)
    return builder.CreateFMA(call.getArgOperand(0), call.getArgOperand(1), call.getArgOperand(2), &call);
  if (const std::optional<builtin> which = builtin_of(call)) {
    declare(*call.getModule(), *which);
    call.setAttributes({});
    return *which <= builtin::group_count ? select_axis(builder, *which, call.getArgOperand(0)) : nullptr;
  }
  if (!pipe_operation(call).empty()) {
    call.setAttributes({}); // an element's padding is undefined
    call.getCalledFunction()->setAttributes({});
    call.getCalledFunction()->setDoesNotThrow();
    call.getCalledFunction()->setOnlyAccessesInaccessibleMemory();
  }
  llvm::StringRef name = call.getCalledOperand()->getName();
  if (!name.consume_front("__sheath_"))
    return nullptr;
  if (name == "atomic32" || name == "atomic64")
    return lower_atomic(builder, call);
  if (name == "compare_exchange32" || name == "compare_exchange64")
    return lower_compare_exchange(builder, call);
  if (asks_for_active_lanes(call))
    call.setOnlyAccessesInaccessibleMemory();
  if (name == "approximate")
    return approximate(call.getArgOperand(0));
  if (name == "fence")
    return lower_fence(builder, call);
  return name == "group_words" ? group_words(builder, *call.getModule()) : nullptr;
}

} // namespace

bool asks_for_active_lanes(const llvm::Instruction &instruction) {
  return callee_name(instruction) == "__sheath_active_lanes";
}

void lower_source_builtins(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    llvm::Value *replacement = call != nullptr ? lowered(*call) : nullptr;
    if (replacement == nullptr)
      continue;
    if (!call->getType()->isVoidTy())
      call->replaceAllUsesWith(replacement);
    call->eraseFromParent();
  }
}

} // namespace sheath::ir
