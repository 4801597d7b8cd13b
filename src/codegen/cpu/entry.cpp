#include "codegen/cpu/entry.hpp"

#include "codegen/cpu/target.hpp"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>

namespace sheath::codegen::cpu {
namespace {

/// The parameters of an `abi::cpu_entry`.
enum entry_parameter : unsigned { closure, shape, first, last, local, scratch };

class entry_builder {
public:
  entry_builder(const work_item &item, const variant &how, const suspension &waits)
      : item_(item), how_(how), waits_(waits), builder_(item.function->getContext()),
        arguments_(item.function->arg_size()) {}

  entry build(const ir::kernel &kernel, llvm::Function *otherwise) {
    declare();
    builder_.SetInsertPoint(block("entry"));
    allocate();
    load_shape();
    if (how_.layout == gangs::fill_rows)
      leave_to(*otherwise, builder_.CreateIsNull(builder_.CreateAnd(local_size(0), how_.width - 1)));
    else if (how_.layout == gangs::pair_rows)
      leave_to(*otherwise, has_pairs_of_rows());
    else if (how_.shortest_row > 1)
      leave_to(*otherwise, builder_.CreateICmpUGE(local_size(0), builder_.getInt32(how_.shortest_row)));
    load_closure(kernel);
    run_groups();
    builder_.CreateRetVoid();
    return {function_, call_};
  }

private:
  llvm::BasicBlock *block(const llvm::Twine &name) {
    return llvm::BasicBlock::Create(builder_.getContext(), name, function_);
  }
  llvm::Value *parameter(entry_parameter which) { return function_->getArg(which); }
  llvm::Value *local_size(unsigned axis) { return arguments_[item_parameter::local_size + axis]; }

  llvm::Value *local_id(unsigned axis) { return arguments_[item_parameter::local_id + axis]; }
  llvm::Value *group_size() {
    return builder_.CreateMul(builder_.CreateMul(local_size(0), local_size(1)), local_size(2));
  }

  /// How far the loop along an axis runs.
  llvm::Value *extent(unsigned axis) {
    if (how_.layout != gangs::span_rows && how_.layout != gangs::pair_rows)
      return local_size(axis);
    return axis == 0 ? group_size() : builder_.getInt32(1);
  }

  void declare() {
    llvm::Type *pointer = builder_.getPtrTy();
    llvm::Type *count = builder_.getInt64Ty();
    llvm::Function &item = *item_.function;
    auto *type =
        llvm::FunctionType::get(builder_.getVoidTy(), {pointer, pointer, count, count, pointer, pointer}, false);
    function_ = llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage, "", item.getParent());
    function_->addFnAttrs(llvm::AttrBuilder(builder_.getContext(), item.getAttributes().getFnAttrs()));
    function_->setUWTableKind(llvm::UWTableKind::Default);
    function_->addParamAttr(
        scratch, llvm::Attribute::getWithAlignment(builder_.getContext(), llvm::Align(abi::group_memory_alignment)));
    if (const llvm::DISubprogram *source = item.getSubprogram()) {
      llvm::DIBuilder debug(*item.getParent(), false, source->getUnit());
      llvm::DISubprogram *own = debug.createFunction(
          source->getFile(), "run_groups", "", source->getFile(), source->getLine(),
          debug.createSubroutineType(debug.getOrCreateTypeArray({})), source->getLine(), llvm::DINode::FlagArtificial,
          llvm::DISubprogram::SPFlagDefinition | llvm::DISubprogram::SPFlagLocalToUnit);
      debug.finalizeSubprogram(own);
      function_->setSubprogram(own);
      builder_.SetCurrentDebugLocation(llvm::DILocation::get(builder_.getContext(), 0, 0, own));
    }
  }

  void allocate() {
    llvm::AllocaInst *variables =
        builder_.CreateAlloca(llvm::ArrayType::get(builder_.getInt8Ty(), item_.group_variables.size));
    variables->setAlignment(item_.group_variables.alignment);
    frame_ = builder_.CreateAlloca(builder_.getPtrTy());
    any_suspended_ = builder_.CreateAlloca(builder_.getInt1Ty());
    arguments_[item_parameter::group_variables] =
        builder_.CreateAddrSpaceCast(variables, builder_.getPtrTy(ir::space::local));
  }

  llvm::Value *load(llvm::Type *type, entry_parameter from, std::uint64_t offset) {
    return builder_.CreateAlignedLoad(type, builder_.CreateInBoundsPtrAdd(parameter(from), builder_.getInt64(offset)),
                                      llvm::Align(1));
  }

  void load_shape() {
    for (unsigned axis = 0; axis < 3; ++axis) {
      const std::uint64_t offset = axis * sizeof(std::uint32_t);
      arguments_[item_parameter::group_count + axis] =
          load(builder_.getInt32Ty(), shape, offsetof(abi::geometry, groups) + offset);
      arguments_[item_parameter::local_size + axis] =
          load(builder_.getInt32Ty(), shape, offsetof(abi::geometry, items) + offset);
    }
  }

  llvm::Value *has_pairs_of_rows() {
    return builder_.CreateAnd({builder_.CreateICmpEQ(local_size(0), builder_.getInt32(paired_row)),
                               builder_.CreateIsNull(builder_.CreateAnd(local_size(1), 1)),
                               builder_.CreateICmpEQ(local_size(2), builder_.getInt32(1))});
  }

  void leave_to(llvm::Function &otherwise, llvm::Value *unless) {
    llvm::BasicBlock *suitable = block("suitable");
    llvm::BasicBlock *unsuitable = block("unsuitable");
    builder_.CreateCondBr(unless, suitable, unsuitable);
    builder_.SetInsertPoint(unsuitable);
    builder_.CreateCall(&otherwise, llvm::to_vector_of<llvm::Value *>(llvm::make_pointer_range(function_->args())));
    builder_.CreateRetVoid();
    builder_.SetInsertPoint(suitable);
  }

  void load_closure(const ir::kernel &kernel) {
    for (const auto [index, source] : llvm::enumerate(kernel.parameters)) {
      const llvm::Argument *target = item_.function->getArg(item_parameter::kernel + index);
      llvm::Value *&value = arguments_[target->getArgNo()];
      if (source.kind == abi::argument_kind::local)
        value = builder_.CreateAddrSpaceCast(
            builder_.CreatePtrAdd(parameter(local), load(builder_.getInt64Ty(), closure, source.closure_offset)),
            target->getType());
      else if (source.kind == abi::argument_kind::value && target->getType()->isPointerTy())
        value = builder_.CreateInBoundsPtrAdd(parameter(closure), builder_.getInt64(source.closure_offset));
      else
        value = load(target->getType(), closure, source.closure_offset);
    }
  }

  /// A loop that runs at least once. `body` gets the loop's variables and changes them, and returns whether to go on.
  void repeat(llvm::SmallVector<llvm::Value *> variables,
              llvm::function_ref<llvm::Value *(llvm::MutableArrayRef<llvm::Value *>)> body) {
    llvm::BasicBlock *before = builder_.GetInsertBlock();
    llvm::BasicBlock *head = block("repeat");
    builder_.CreateBr(head);
    builder_.SetInsertPoint(head);
    for (llvm::Value *&variable : variables) {
      llvm::PHINode *phi = builder_.CreatePHI(variable->getType(), 2);
      phi->addIncoming(std::exchange(variable, phi), before);
    }
    llvm::Value *goes_on = body(variables);
    for (auto [phi, next] : llvm::zip_equal(head->phis(), variables))
      phi.addIncoming(next, builder_.GetInsertBlock());
    llvm::BasicBlock *after = block("repeated");
    builder_.CreateCondBr(goes_on, head, after);
    builder_.SetInsertPoint(after);
  }

  void run_groups() {
    llvm::BasicBlock *some = block("groups");
    llvm::BasicBlock *done = block("done");
    builder_.CreateCondBr(builder_.CreateICmpULT(parameter(first), parameter(last)), some, done);
    builder_.SetInsertPoint(some);
    llvm::SmallVector<llvm::Value *> start;
    llvm::Value *rest = parameter(first);
    for (unsigned axis = 0; axis < 2; ++axis) {
      llvm::Value *count = builder_.CreateZExt(arguments_[item_parameter::group_count + axis], rest->getType());
      start.push_back(builder_.CreateTrunc(builder_.CreateURem(rest, count), builder_.getInt32Ty()));
      rest = builder_.CreateUDiv(rest, count);
    }
    start.append({builder_.CreateTrunc(rest, builder_.getInt32Ty()), parameter(first)});

    repeat(start, [&](llvm::MutableArrayRef<llvm::Value *> group) {
      llvm::copy(group.take_front(3), &arguments_[item_parameter::group_id]);
      run_rounds();
      llvm::Value *carry = builder_.getTrue();
      for (unsigned axis = 0; axis < 3; ++axis) {
        llvm::Value *next = builder_.CreateAdd(group[axis], builder_.CreateZExt(carry, builder_.getInt32Ty()));
        carry = builder_.CreateICmpEQ(next, arguments_[item_parameter::group_count + axis]);
        group[axis] = builder_.CreateSelect(carry, builder_.getInt32(0), next);
      }
      group[3] = builder_.CreateAdd(group[3], builder_.getInt64(1));
      return builder_.CreateICmpNE(group[3], parameter(last));
    });
    builder_.CreateBr(done);
    builder_.SetInsertPoint(done);
  }

  void run_rounds() {
    repeat({builder_.getTrue()}, [&](llvm::MutableArrayRef<llvm::Value *> starts) -> llvm::Value * {
      arguments_[item_parameter::starts] = std::exchange(starts[0], builder_.getFalse());
      builder_.CreateStore(parameter(scratch), frame_);
      builder_.CreateStore(builder_.getFalse(), any_suspended_);
      run_axis(2);
      if (waits_.kind == scheduling::general)
        return end_waits();
      if (waits_.kind == scheduling::barriers)
        return builder_.CreateLoad(builder_.getInt1Ty(), any_suspended_);
      return builder_.getFalse();
    });
  }

  llvm::Value *end_waits() {
    llvm::Type *word = builder_.getInt32Ty();
    const llvm::FunctionCallee callee = function_->getParent()->getOrInsertFunction(
        "__sheath_end_waits", word, builder_.getPtrTy(), builder_.getInt64Ty(), word);
    return builder_.CreateIsNotNull(
        builder_.CreateCall(callee, {parameter(scratch), builder_.getInt64(waits_.frame_size), group_size()}));
  }

  void run_axis(unsigned axis) {
    repeat({builder_.getInt32(0)}, [&](llvm::MutableArrayRef<llvm::Value *> id) {
      arguments_[item_parameter::local_id + axis] = id[0];
      if (axis > 0)
        run_axis(axis - 1);
      else
        run_gang();
      id[0] = builder_.CreateAdd(id[0], builder_.getInt32(axis > 0 ? 1 : how_.width), "", true, true);
      return builder_.CreateICmpULT(id[0], extent(axis));
    });
  }

  void run_gang() {
    llvm::Value *row = builder_.CreateAdd(builder_.CreateMul(local_id(2), local_size(1)), local_id(1));
    arguments_[item_parameter::local_number] = builder_.CreateAdd(builder_.CreateMul(row, local_size(0)), local_id(0));
    llvm::Value *frame = builder_.CreateLoad(builder_.getPtrTy(), frame_);
    arguments_[item_parameter::frame] = arguments_[item_parameter::frame_variables] = frame;
    call_ = builder_.CreateCall(item_.function, arguments_);
    builder_.CreateStore(builder_.CreateInBoundsPtrAdd(frame, builder_.getInt64(waits_.frame_size)), frame_);
    builder_.CreateStore(builder_.CreateOr(builder_.CreateLoad(builder_.getInt1Ty(), any_suspended_), call_),
                         any_suspended_);
  }

  const work_item &item_;
  const variant &how_;
  const suspension &waits_;
  llvm::IRBuilder<> builder_;
  std::vector<llvm::Value *> arguments_; ///< for the work-item's function
  llvm::Function *function_ = nullptr;
  llvm::CallInst *call_ = nullptr;
  llvm::AllocaInst *frame_ = nullptr;
  llvm::AllocaInst *any_suspended_ = nullptr;
};

} // namespace

std::uint64_t scratch_per_item(const variant &how, const suspension &waits) {
  return llvm::divideCeil(waits.frame_size, how.layout == gangs::cover_rows ? 1 : how.width);
}

entry make_entry(const ir::kernel &kernel, const work_item &item, const variant &how, const suspension &waits,
                 llvm::Function *otherwise) {
  return entry_builder(item, how, waits).build(kernel, otherwise);
}

} // namespace sheath::codegen::cpu
