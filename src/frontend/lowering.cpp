#include "frontend/lowering.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/Local.h>

namespace sheath::frontend {
namespace {

std::string base_name(llvm::StringRef symbol) {
  llvm::StringRef rest = symbol;
  unsigned length = 0;
  if (rest.consume_front("_Z") && (rest.consume_front("L"), !rest.consumeInteger(10, length)))
    return rest.take_front(length).str();
  return symbol.str();
}

llvm::Value *widened(call_site &site, llvm::Value *value, bool is_signed) {
  return site.CreateIntCast(value, value->getType()->getWithNewBitWidth(2 * value->getType()->getScalarSizeInBits()),
                            is_signed);
}

} // namespace

call_site::call_site(llvm::CallInst &replaced)
    : IRBuilder(&replaced), call(replaced), name(base_name(replaced.getCalledOperand()->getName())) {}

llvm::Value *call_site::builtin(ir::builtin which, llvm::ArrayRef<llvm::Value *> operands) {
  return ir::call(*this, which, operands);
}

llvm::Value *call_site::barrier(unsigned fences) { return builtin(ir::builtin::barrier, getInt32(fences)); }

llvm::Value *call_site::truth(llvm::Value *value) {
  return CreateZExt(value->getType()->isIntegerTy(1) ? value : CreateIsNotNull(value), getInt32Ty());
}

llvm::Value *call_site::opaque(ir::opaque kind) {
  return ir::call(*this, kind, name, type(), kind == ir::opaque::arbitrary ? decltype(arguments())() : arguments());
}

llvm::Value *call_site::intrinsic(llvm::Intrinsic::ID id, llvm::ArrayRef<llvm::Value *> operands) {
  return CreateIntrinsic(operands.front()->getType(), id, operands);
}

llvm::Value *call_site::trap() { return CreateIntrinsic(llvm::Intrinsic::trap, {}); }

llvm::Value *call_site::high_product(llvm::Value *a, llvm::Value *b, bool is_signed) {
  llvm::Value *wide_a = widened(*this, a, is_signed);
  llvm::Value *product = CreateMul(wide_a, widened(*this, b, is_signed));
  const unsigned bits = a->getType()->getScalarSizeInBits();
  return CreateTrunc(is_signed ? CreateAShr(product, bits) : CreateLShr(product, bits), a->getType());
}

llvm::Value *call_site::average(llvm::Value *a, llvm::Value *b, bool is_signed, unsigned round) {
  llvm::Value *wide_a = widened(*this, a, is_signed);
  llvm::Value *sum = CreateAdd(wide_a, widened(*this, b, is_signed));
  sum = CreateAdd(sum, llvm::ConstantInt::get(sum->getType(), round));
  return CreateTrunc(is_signed ? CreateAShr(sum, 1) : CreateLShr(sum, 1), a->getType());
}

llvm::Value *call_site::distance(llvm::Value *a, llvm::Value *b, bool is_signed) {
  llvm::Value *larger = intrinsic(is_signed ? llvm::Intrinsic::smax : llvm::Intrinsic::umax, {a, b});
  return CreateSub(larger, intrinsic(is_signed ? llvm::Intrinsic::smin : llvm::Intrinsic::umin, {a, b}));
}

llvm::Value *call_site::low24(llvm::Value *value, bool is_signed) {
  return CreateIntCast(CreateTrunc(value, value->getType()->getWithNewBitWidth(24)), value->getType(), is_signed);
}

llvm::Value *call_site::rounded(llvm::Value *number, llvm::StringRef rounding) {
  if (rounding == "rd" || rounding == "rtn")
    return intrinsic(llvm::Intrinsic::floor, number);
  if (rounding == "ru" || rounding == "rtp")
    return intrinsic(llvm::Intrinsic::ceil, number);
  return rounding == "rn" || rounding == "rte" ? intrinsic(llvm::Intrinsic::rint, number) : number;
}

llvm::Value *call_site::to_integer(llvm::Value *number, llvm::StringRef rounding, bool is_signed) {
  return CreateIntrinsic(type(), is_signed ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat,
                         rounded(number, rounding));
}

llvm::Value *call_site::fence(llvm::AtomicOrdering order, abi::scope scope) {
  return CreateFence(order, ir::sync_scope(getContext(), scope));
}

llvm::Value *call_site::atomic(llvm::AtomicRMWInst::BinOp operation, llvm::Value *address, llvm::Value *operand,
                               abi::scope scope, llvm::AtomicOrdering order) {
  return CreateAtomicRMW(operation, address, operand, {}, order, ir::sync_scope(getContext(), scope));
}

llvm::Value *call_site::compare_exchange(llvm::Value *address, llvm::Value *expected, llvm::Value *desired,
                                         abi::scope scope, llvm::AtomicOrdering order) {
  llvm::Type *bits = getIntNTy(layout().getTypeSizeInBits(expected->getType()));
  llvm::Value *old = CreateBitOrPointerCast(expected, bits);
  llvm::Value *pair = CreateAtomicCmpXchg(address, old, CreateBitOrPointerCast(desired, bits), {}, order,
                                          llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(order),
                                          ir::sync_scope(getContext(), scope));
  return CreateBitOrPointerCast(CreateExtractValue(pair, 0), expected->getType());
}

llvm::Value *lower_by(llvm::ArrayRef<lowering_row> table, llvm::StringRef name, call_site &site) {
  const auto *row = llvm::find_if(table, [&](const lowering_row &each) { return each.name == name; });
  return row == table.end() ? nullptr : row->lower(site);
}

void lower_calls(llvm::Function &function, llvm::function_ref<llvm::Value *(call_site &)> lower) {
  std::vector<llvm::CallInst *> calls;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
      if (call->isInlineAsm() || (call->getCalledFunction() != nullptr && call->getCalledFunction()->isDeclaration()))
        calls.push_back(call);

  std::vector<llvm::WeakVH> traps;
  for (llvm::CallInst *call : calls) {
    call_site site(*call);
    llvm::Value *replacement = lower(site);
    if (replacement == nullptr)
      continue;
    if (const auto *ending = llvm::dyn_cast<llvm::CallInst>(replacement);
        ending != nullptr && ending->getIntrinsicID() == llvm::Intrinsic::trap)
      traps.emplace_back(replacement);
    if (!call->use_empty())
      call->replaceAllUsesWith(replacement);
    call->eraseFromParent();
  }
  for (llvm::Value *trap : traps)
    if (trap != nullptr)
      llvm::changeToUnreachable(llvm::cast<llvm::Instruction>(trap)->getNextNode());
  if (!traps.empty())
    llvm::removeUnreachableBlocks(function);
}

llvm::Value *unknown_call(call_site &site, llvm::StringRef name) {
  auto *callee =
      llvm::Function::Create(site.call.getFunctionType(), llvm::Function::ExternalLinkage, name, site.call.getModule());
  return site.CreateCall(callee, site.arguments());
}

llvm::Value *lower_printf(call_site &site, llvm::ArrayRef<llvm::Value *> pointers) {
  const auto is_literal = [](const llvm::Value *pointer) {
    const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(pointer));
    return variable != nullptr && variable->isConstant();
  };
  llvm::StringRef format;
  if (!llvm::getConstantStringInfo(site.argument(0), format))
    return nullptr;
  if (!llvm::all_of(pointers, is_literal) && llvm::Regex("%[-+ #0-9.*hl]*[sn]").match(format))
    return nullptr;
  return site.opaque(ir::opaque::arbitrary);
}

} // namespace sheath::frontend
