// A work-item that fails a check or an assertion reports that and ends. The others of its group go on without it.
#include "codegen/spirv/library.hpp"
#include "codegen/spirv/passes.hpp"

#include <sheath/abi/spirv.hpp>

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace sheath::codegen::spirv {
namespace {

namespace parameter = abi::spirv_parameter;

void report(llvm::IRBuilder<> &builder, const guards::kernel_guards &guarded, llvm::Value *tag, llvm::Value *position,
            llvm::ArrayRef<llvm::Value *> global_id) {
  llvm::Function &entry = *builder.GetInsertBlock()->getParent();
  const auto appended = [&](std::size_t offset) -> llvm::Value * {
    return builder.CreateLoad(
        builder.getInt64Ty(),
        builder.CreatePtrAdd(entry.getArg(parameter::closure), builder.getInt64(guarded.header_offset + offset)));
  };
  const auto address = [&](std::size_t offset) {
    return builder.CreateIntToPtr(appended(offset), builder.getPtrTy(ir::space::global));
  };
  llvm::SmallVector<llvm::Value *> arguments{entry.getArg(parameter::log),
                                             entry.getArg(parameter::launch),
                                             address(offsetof(abi::guard_header, record)),
                                             address(offsetof(abi::guard_header, code)),
                                             tag,
                                             position};
  // An index into the closure would keep all of it in each work-item's memory.
  llvm::Value *region = builder.CreateAnd(tag, (1U << abi::region_bits) - 1);
  for (const std::size_t field : {offsetof(abi::bounds, before), offsetof(abi::bounds, size)}) {
    llvm::Value *&limit = arguments.emplace_back(builder.getInt64(0));
    for (unsigned each = 0; each < guarded.pointers.size(); ++each) {
      llvm::Value *own = appended(sizeof(abi::guard_header) + each * sizeof(abi::bounds) + field);
      limit = builder.CreateSelect(builder.CreateICmpEQ(region, builder.getInt32(each)), own, limit);
    }
  }
  llvm::append_range(arguments, global_id);
  call_library(builder, "report_check", arguments);
}

} // namespace

void return_after_failures(llvm::Function &item) {
  for (llvm::Instruction *each : instructions_of(item)) {
    llvm::IRBuilder<> builder(each);
    auto *call = llvm::dyn_cast<llvm::CallInst>(each);
    if (llvm::isa<llvm::UnreachableInst>(each)) {
      replace(*each, builder.CreateRet(builder.getFalse()));
    } else if (call != nullptr &&
               llvm::is_contained({llvm::Intrinsic::trap, llvm::Intrinsic::debugtrap, llvm::Intrinsic::ubsantrap},
                                  call->getIntrinsicID())) {
      replace(*call, builder.CreateCall(item.getParent()->getOrInsertFunction(trap_name, builder.getVoidTy())));
    } else if (call != nullptr && call->getCalledFunction() != nullptr && !call->getCalledFunction()->isIntrinsic()) {
      call->removeFnAttr(llvm::Attribute::NoReturn);
      call->getCalledFunction()->removeFnAttr(llvm::Attribute::NoReturn);
    }
  }
}

void report_failed_checks(const guards::kernel_guards &guarded, llvm::Instruction &place,
                          llvm::ArrayRef<llvm::Value *> global_id) {
  llvm::Function &entry = *place.getFunction();
  std::vector<llvm::CallInst *> failures;
  for (llvm::Instruction &each : llvm::instructions(entry))
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(&each))
      if (call->getCalledOperand()->getName() == "__sheath_fail_check")
        failures.push_back(call);
  if (failures.empty())
    return;

  llvm::IRBuilder<> builder(&entry.getEntryBlock(), entry.getEntryBlock().begin());
  llvm::Value *no_tag = builder.getInt32(~0U);
  llvm::Value *tag = builder.CreateAlloca(builder.getInt32Ty()), *position = builder.CreateAlloca(builder.getInt64Ty());
  builder.SetInsertPointPastAllocas(&entry);
  builder.CreateStore(no_tag, tag);
  for (llvm::CallInst *each : failures) {
    builder.SetInsertPoint(each);
    builder.CreateStore(each->getArgOperand(0), tag);
    replace(*each, builder.CreateStore(each->getArgOperand(1), position));
  }
  builder.SetInsertPoint(&place);
  llvm::Value *found = builder.CreateLoad(builder.getInt32Ty(), tag);
  builder.CreateStore(no_tag, tag);
  builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(builder.CreateICmpNE(found, no_tag), &place, false));
  report(builder, guarded, found, builder.CreateLoad(builder.getInt64Ty(), position), global_id);
}

} // namespace sheath::codegen::spirv
