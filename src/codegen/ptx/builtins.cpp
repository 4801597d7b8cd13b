#include "codegen/ptx/passes.hpp"

#include "ir/builtins.hpp"
#include "ir/lower.hpp"
#include "spaces/questions.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace sheath::codegen::ptx {
namespace {

namespace id = llvm::Intrinsic;

constexpr id::ID local_ids[] = {id::nvvm_read_ptx_sreg_tid_x, id::nvvm_read_ptx_sreg_tid_y,
                                id::nvvm_read_ptx_sreg_tid_z};
constexpr id::ID local_sizes[] = {id::nvvm_read_ptx_sreg_ntid_x, id::nvvm_read_ptx_sreg_ntid_y,
                                  id::nvvm_read_ptx_sreg_ntid_z};
constexpr id::ID group_ids[] = {id::nvvm_read_ptx_sreg_ctaid_x, id::nvvm_read_ptx_sreg_ctaid_y,
                                id::nvvm_read_ptx_sreg_ctaid_z};

/// The word for the y or z axis in one of the arrays of the entry's `abi::cuda_slice`.
llvm::Value *slice_word(llvm::IRBuilder<> &builder, std::size_t array, unsigned axis) {
  llvm::Value *slice = builder.GetInsertBlock()->getParent()->getArg(1);
  llvm::LoadInst *word = builder.CreateLoad(
      builder.getInt32Ty(), builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), slice, array + 4 * (axis - 1)));
  word->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(builder.getContext(), {}));
  return word;
}

llvm::Value *lowered(llvm::CallInst &call, ir::builtin which) {
  llvm::IRBuilder<> builder(&call);
  const auto intrinsic = [&](id::ID name, llvm::ArrayRef<llvm::Value *> arguments = {}) {
    return builder.CreateIntrinsic(name, arguments);
  };
  const auto in_its_range = [&](llvm::CallInst *read) {
    if (const std::optional<llvm::ConstantRange> range = call.getRange())
      read->addRangeRetAttr(*range);
    return read;
  };
  switch (which) {
  case ir::builtin::local_id:
    return intrinsic(local_ids[ir::axis_of(call)]);
  case ir::builtin::local_size:
    return intrinsic(local_sizes[ir::axis_of(call)]);
  case ir::builtin::group_id:
    if (const unsigned axis = ir::axis_of(call); axis != 0)
      return builder.CreateAdd(intrinsic(group_ids[axis]),
                               slice_word(builder, offsetof(abi::cuda_slice, first_group), axis), "", true, true);
    return in_its_range(intrinsic(group_ids[0]));
  case ir::builtin::group_count:
    if (const unsigned axis = ir::axis_of(call); axis != 0)
      return slice_word(builder, offsetof(abi::cuda_slice, groups), axis);
    return in_its_range(intrinsic(id::nvvm_read_ptx_sreg_nctaid_x));
  case ir::builtin::lane:
    return intrinsic(id::nvvm_read_ptx_sreg_laneid);
  case ir::builtin::barrier:
    return intrinsic(id::nvvm_barrier_cta_sync_aligned_all, builder.getInt32(0));
  case ir::builtin::sub_group_barrier:
    return intrinsic(id::nvvm_bar_warp_sync, call.getArgOperand(0));
  case ir::builtin::shuffle:
    return intrinsic(id::nvvm_shfl_sync_idx_i32, {call.getArgOperand(0), call.getArgOperand(1), call.getArgOperand(2),
                                                  builder.getInt32(abi::sub_group_size - 1)});
  case ir::builtin::ballot:
    return builder.CreateAnd(
        intrinsic(id::nvvm_vote_ballot_sync, {call.getArgOperand(0), builder.CreateIsNotNull(call.getArgOperand(1))}),
        call.getArgOperand(0));
  default:
    llvm::report_fatal_error("a built-in of the verifier reached the NVIDIA back end");
  }
}

/// SYCL asks about one space at a time.
llvm::Value *test_space(llvm::CallInst &question) {
  const unsigned wanted = spaces::spaces_asked_by(question);
  return llvm::IRBuilder<>(&question).CreateIntrinsic(wanted == spaces::local ? id::nvvm_isspacep_shared
                                                      : wanted == spaces::own ? id::nvvm_isspacep_local
                                                                              : id::nvvm_isspacep_global,
                                                      {question.getArgOperand(0)});
}

} // namespace

void lower_builtins(llvm::Function &entry) {
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(entry))) {
    if (const std::optional<ir::builtin> which = ir::builtin_of(instruction)) {
      instruction.replaceAllUsesWith(lowered(llvm::cast<llvm::CallInst>(instruction), *which));
      instruction.eraseFromParent();
    } else if (spaces::is_test(instruction)) {
      instruction.replaceAllUsesWith(test_space(llvm::cast<llvm::CallInst>(instruction)));
      instruction.eraseFromParent();
    } else if (ir::asks_for_active_lanes(instruction)) {
      instruction.replaceAllUsesWith(llvm::IRBuilder<>(&instruction).CreateIntrinsic(id::nvvm_activemask, {}));
      instruction.eraseFromParent();
    }
  }
}

} // namespace sheath::codegen::ptx
