// OpenCL allows only barriers that a whole group reaches. Where that is not proved of a kernel's waits, each work-item
// becomes the CPU back end's state machine, and the group runs those in rounds, with barriers between.
// A serial entry runs those machines one after another, for drivers whose barriers cannot be trusted.
#include "codegen/cpu/resumable.hpp"
#include "codegen/cpu/waits.hpp"
#include "codegen/spirv/library.hpp"
#include "codegen/spirv/passes.hpp"

#include <sheath/abi/spirv.hpp>

#include <llvm/Transforms/Utils/Cloning.h>

namespace sheath::codegen::spirv {
namespace {

namespace item_parameter = cpu::item_parameter;
namespace parameter = abi::spirv_parameter;

constexpr llvm::Align closure_alignment = llvm::Align::Constant<8>();

/// A serial entry keeps the frames of a group on its stack.
constexpr std::uint64_t most_serial_bytes = 4 << 20;

llvm::Function &declare_entry(llvm::Module &module, const std::string &symbol, std::uint32_t closure_size) {
  llvm::IRBuilder<> types(module.getContext());
  llvm::Type *global = types.getPtrTy(ir::space::global), *local = types.getPtrTy(ir::space::local);
  auto *entry = llvm::Function::Create(
      llvm::FunctionType::get(types.getVoidTy(),
                              {types.getPtrTy(), global, global, types.getInt64Ty(), types.getInt32Ty(), local, local},
                              false),
      llvm::GlobalValue::ExternalLinkage, symbol, module);
  entry->setCallingConv(llvm::CallingConv::SPIR_KERNEL);
  entry->setConvergent();
  llvm::Type *words = llvm::ArrayType::get(types.getInt64Ty(), llvm::divideCeil(closure_size, 8));
  entry->addParamAttr(parameter::closure,
                      llvm::Attribute::getWithByValType(module.getContext(), llvm::StructType::get(words)));
  entry->addParamAttr(parameter::closure, llvm::Attribute::getWithAlignment(module.getContext(), closure_alignment));
  return *entry;
}

llvm::Align alignment_of_variables(const llvm::Function &item) {
  llvm::Align most = closure_alignment;
  for (const llvm::Instruction &each : llvm::instructions(item))
    if (const auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&each))
      most = std::max(most, variable->getAlign());
  return most;
}

class entry_builder : llvm::IRBuilder<> {
public:
  entry_builder(const ir::kernel &kernel, const guards::kernel_guards &guarded, const cpu::work_item &item,
                const std::string &symbol)
      : IRBuilder(item.function->getContext()),
        entry_(declare_entry(*item.function->getParent(), symbol, kernel.closure_size)), item_(*item.function),
        guarded_(guarded), arguments_(item_.arg_size()), local_(item.group_variables),
        alignment_(alignment_of_variables(item_)), made_{.symbol = symbol} {
    SetInsertPoint(block());
    ask("get_group_id", item_parameter::group_id);
    ask("get_num_groups", item_parameter::group_count);
    arguments_[item_parameter::group_variables] = entry_.getArg(parameter::own_local);
    arguments_[item_parameter::starts] = getFalse(); // a cleared frame starts too
    arguments_[item_parameter::frame] = arguments_[item_parameter::frame_variables] =
        llvm::PoisonValue::get(getPtrTy());
    load_closure(kernel);
  }

  spirv_entry build_parallel() {
    ask("get_local_id", item_parameter::local_id);
    ask("get_local_size", item_parameter::local_size);
    count_items();
    number_item();
    made_.has_rounds = !has_uniform_waits(item_);
    made_.has_rounds ? run_in_rounds(cpu::make_resumable(item_, true)) : run_once();
    return finish();
  }

  spirv_entry build_serial() {
    for (unsigned axis = 0; axis < 3; ++axis)
      arguments_[item_parameter::local_size + axis] =
          CreateAnd(CreateTrunc(CreateLShr(entry_.getArg(parameter::items), 16 * axis), getInt32Ty()), 0xffff);
    count_items();
    const cpu::suspension waits = cpu::make_resumable(item_, true);
    made_.max_items = std::clamp<std::uint64_t>(most_serial_bytes / waits.frame_size, 1, abi::max_group_size);
    llvm::Value *frames = variable(made_.max_items * waits.frame_size), *is_suspended = variable(1);
    repeat(getTrue(), [&](llvm::Value *&starts) {
      arguments_[item_parameter::starts] = std::exchange(starts, getFalse());
      CreateStore(getInt8(0), is_suspended);
      for_each_item(2, [&] {
        arguments_[item_parameter::frame] = arguments_[item_parameter::frame_variables] =
            CreateGEP(llvm::ArrayType::get(getInt8Ty(), waits.frame_size), frames, number_item());
        llvm::Value *own = CreateZExt(run_item(), getInt8Ty());
        CreateStore(CreateOr(CreateLoad(getInt8Ty(), is_suspended), own), is_suspended);
      });
      return CreateIsNotNull(waits.kind == cpu::scheduling::barriers
                                 ? static_cast<llvm::Value *>(CreateLoad(getInt8Ty(), is_suspended))
                                 : call_library(*this, "end_serial_round",
                                                {frames, getInt64(waits.frame_size), items_,
                                                 entry_.getArg(parameter::log), entry_.getArg(parameter::launch)}));
    });
    return finish();
  }

private:
  llvm::BasicBlock *block() { return llvm::BasicBlock::Create(getContext(), "", &entry_); }

  void ask(llvm::StringRef question, unsigned first_answer) {
    for (unsigned axis = 0; axis < 3; ++axis)
      arguments_[first_answer + axis] =
          CreateTrunc(call_built_in(*this, question, getInt64Ty(), getInt32(axis)), getInt32Ty(), "", true, true);
  }

  llvm::Value *local_id(unsigned axis) const { return arguments_[item_parameter::local_id + axis]; }
  llvm::Value *local_size(unsigned axis) const { return arguments_[item_parameter::local_size + axis]; }
  llvm::Value *number() const { return arguments_[item_parameter::local_number]; }
  void count_items() { items_ = CreateMul(CreateMul(local_size(0), local_size(1)), local_size(2)); }

  llvm::Value *number_item() {
    llvm::Value *row = CreateAdd(CreateMul(local_id(2), local_size(1)), local_id(1));
    return arguments_[item_parameter::local_number] =
               CreateAdd(CreateMul(row, local_size(0)), local_id(0), "", true, true);
  }

  void load_closure(const ir::kernel &kernel) {
    for (const auto [index, source] : llvm::enumerate(kernel.parameters)) {
      llvm::Type *type = item_.getArg(item_parameter::kernel + index)->getType();
      llvm::Value *field = CreateInBoundsPtrAdd(entry_.getArg(parameter::closure), getInt64(source.closure_offset));
      const auto load = [&](llvm::Type *as) {
        return CreateAlignedLoad(as, field, llvm::commonAlignment(closure_alignment, source.closure_offset));
      };
      llvm::Value *&value = arguments_[item_parameter::kernel + index];
      if (source.kind == abi::argument_kind::local)
        value = CreatePtrAdd(entry_.getArg(parameter::local), load(getInt64Ty()));
      else if (source.kind == abi::argument_kind::pointer)
        value = CreateAddrSpaceCast(CreateIntToPtr(load(getInt64Ty()), getPtrTy(ir::space::global)), type);
      else
        value = type->isPointerTy() ? field : load(type);
    }
  }

  /// A loop that runs at least once. `body` gets the loop's variable and changes it, and returns whether to go on.
  void repeat(llvm::Value *variable, llvm::function_ref<llvm::Value *(llvm::Value *&)> body) {
    llvm::BasicBlock *before = GetInsertBlock(), *head = block();
    CreateBr(head);
    SetInsertPoint(head);
    llvm::PHINode *carried = CreatePHI(variable->getType(), 2);
    carried->addIncoming(std::exchange(variable, carried), before);
    llvm::Value *goes_on = body(variable);
    carried->addIncoming(variable, GetInsertBlock());
    SetInsertPoint(CreateCondBr(goes_on, head, block())->getSuccessor(1));
  }

  void for_each_item(unsigned axis, llvm::function_ref<void()> body) {
    repeat(getInt32(0), [&](llvm::Value *&id) {
      arguments_[item_parameter::local_id + axis] = id;
      axis == 0 ? body() : for_each_item(axis - 1, body);
      id = CreateAdd(id, getInt32(1));
      return CreateICmpULT(id, local_size(axis));
    });
  }

  /// Gives whether the work-item is suspended.
  llvm::Value *run_item() {
    for (unsigned axis = 0; axis < 3; ++axis) {
      const auto wide = [&](unsigned first) { return CreateZExt(arguments_[first + axis], getInt64Ty()); };
      llvm::Value *group = wide(item_parameter::group_id), *first = CreateMul(group, wide(item_parameter::local_size));
      global_id_[axis] = CreateAdd(first, wide(item_parameter::local_id));
    }
    return run_ = CreateCall(&item_, arguments_);
  }

  void run_once() {
    for (llvm::CallInst *wait : cpu::waits_of(item_))
      if (!wait->getType()->isVoidTy())
        slots_ = per_item_memory(sizeof(std::uint32_t));
    run_item();
  }

  void run_in_rounds(const cpu::suspension &waits) {
    llvm::Value *frame = arguments_[item_parameter::frame] = variable(waits.frame_size);
    arguments_[item_parameter::frame_variables] = variable(waits.frame_size); // apart, so that `frame` becomes values
    llvm::Value *round = variable(sizeof(std::uint32_t)), *is_forced = variable(sizeof(std::uint32_t));
    for (llvm::Value *word : {frame, round, is_forced})
      CreateStore(getInt32(0), word);
    llvm::Value *shared = own_local(local_.add(sizeof(abi::spirv_rounds), llvm::Align::Of<abi::spirv_rounds>()));
    call_library(*this, "begin_rounds", {shared, number()});
    repeat(getTrue(), [&](llvm::Value *& /*unused*/) {
      llvm::Value *is_suspended = run_item();
      return CreateIsNotNull(
          waits.kind == cpu::scheduling::barriers
              ? call_library(*this, "end_barrier_round", {shared, number(), round, is_suspended})
              : call_library(*this, "end_round",
                             {shared, number(), round, is_forced, frame, per_item_memory(sizeof(abi::wait_state)),
                              items_, entry_.getArg(parameter::log), entry_.getArg(parameter::launch)}));
    });
  }

  spirv_entry finish() {
    CreateRetVoid();
    llvm::Instruction &after_run = *run_->getNextNode();
    item_.setAttributes({});
    llvm::InlineFunctionInfo unused;
    std::ignore = llvm::InlineFunction(*run_, unused, false, nullptr, false); // a call that stays is refused later
    item_.deleteBody();
    report_failed_checks(guarded_, after_run, global_id_);
    for (llvm::CallInst *wait : cpu::waits_of(entry_)) {
      if (wait->getType()->isVoidTy())
        continue;
      SetInsertPoint(wait);
      llvm::SmallVector<llvm::Value *> operands{slots_, number(), items_};
      llvm::append_range(operands, wait->args());
      replace(*wait,
              call_library(*this, cpu::wait_of(*wait) == abi::wait_kind::shuffle ? "shuffle" : "ballot", operands));
    }
    made_.local_bytes = llvm::alignTo(local_.size, 8);
    return made_;
  }

  llvm::Value *own_local(std::uint64_t offset) {
    return CreateInBoundsPtrAdd(entry_.getArg(parameter::own_local), getInt64(offset));
  }

  /// It follows all other local memory.
  llvm::Value *per_item_memory(std::uint32_t each) {
    made_.local_bytes_per_item = each;
    return own_local(llvm::alignTo(local_.size, 8));
  }

  llvm::Value *variable(std::uint64_t bytes) {
    llvm::AllocaInst *made = CreateAlloca(llvm::ArrayType::get(getInt8Ty(), bytes));
    made->setAlignment(alignment_);
    return made;
  }

  llvm::Function &entry_;
  llvm::Function &item_;
  const guards::kernel_guards &guarded_;
  std::vector<llvm::Value *> arguments_; ///< for the work-item's function
  cpu::memory_layout local_;
  llvm::Align alignment_;
  spirv_entry made_;
  llvm::Value *items_ = nullptr, *slots_ = nullptr, *global_id_[3] = {};
  llvm::CallInst *run_ = nullptr;
};

} // namespace

llvm::SmallVector<spirv_entry, 2> make_entries(const ir::kernel &kernel, const guards::kernel_guards &guarded,
                                               const std::string &symbol, ir::pass_runner &passes) {
  // SPIR-V cannot tell a driver the ranges of ids, without which it does not see that neighbours' accesses are adjacent.
  if (!kernel.function->hasFnAttribute(guards::fall_back_attribute))
    passes.run(*kernel.function, "sroa<modify-cfg>,early-cse,instcombine<no-verify-fixpoint>,correlated-propagation");
  const cpu::work_item item = cpu::make_work_item(kernel);
  passes.run(*item.function, ("lower-expect,lower-constant-intrinsics," + tidy).str());
  cpu::mark_spin_loops(*item.function);
  return_after_failures(*item.function);
  llvm::ValueToValueMapTy unused;
  const cpu::work_item copy{cpu::waits_of(*item.function).empty() ? nullptr
                                                                  : llvm::CloneFunction(item.function, unused),
                            item.group_variables};
  llvm::SmallVector<spirv_entry, 2> made{entry_builder(kernel, guarded, item, symbol).build_parallel()};
  if (copy.function != nullptr)
    made.push_back(entry_builder(kernel, guarded, copy, symbol + "_serial").build_serial());
  return made;
}

} // namespace sheath::codegen::spirv
