#include "codegen/cpu/vector/widen.hpp"

#include "codegen/cpu/loop_versions.hpp"
#include "codegen/cpu/traps.hpp"
#include "codegen/cpu/vector/gang.hpp"
#include "codegen/cpu/waits.hpp"

#include <sheath/abi/builtins.hpp>

namespace sheath::codegen::cpu {
namespace {

using llvm::BasicBlock;

/// The gang's side of one block of the work-item.
struct gang_block {
  BasicBlock *head = nullptr;
  llvm::AllocaInst *arrivals = nullptr; ///< the lanes that are pending there
  llvm::Value *mask = nullptr;          ///< the lanes that run it
  llvm::SmallVector<BasicBlock *, 2> opens;
};

/// Where the edges into a block leave a phi's value.
struct phi_variables {
  llvm::AllocaInst *base = nullptr;
  llvm::AllocaInst *guard = nullptr;
  llvm::AllocaInst *vector = nullptr;
};

class widener {
public:
  widener(llvm::Function &item, const variant &how, const schedule &order, const shapes &known,
          llvm::ArrayRef<record> records)
      : item_(item), order_(order), known_(known), lanes_(item, how, known) {
    for (const record &each : records)
      for (const llvm::Instruction *field : llvm::make_second_range(each.fields))
        records_[field] = &each;
  }

  void run() {
    BasicBlock *first = order_.blocks().front();
    lanes_.SetInsertPoint(BasicBlock::Create(item_.getContext(), "gang", &item_, first));
    finished_ = lanes_.new_block("finished");
    llvm::ReturnInst::Create(item_.getContext(), lanes_.getFalse(), finished_);
    llvm::for_each(order_.blocks(), [&](BasicBlock *block) { declare(*block); });
    lanes_.CreateStore(existing_lanes(), blocks_[first].arrivals);
    lanes_.CreateBr(head_of(first));

    llvm::for_each(order_.blocks(), [&](BasicBlock *block) { build(*block); });
    llvm::for_each(order_.blocks(), [](BasicBlock *block) { block->dropAllReferences(); });
    llvm::for_each(order_.blocks(), [](BasicBlock *block) { block->eraseFromParent(); });
  }

private:
  llvm::Type *mask_type() { return lanes_.widen(lanes_.getInt1Ty()); }
  BasicBlock *head_of(const BasicBlock *block) { return block != nullptr ? blocks_[block].head : finished_; }
  llvm::Value *read(llvm::AllocaInst *variable) {
    return variable != nullptr ? lanes_.CreateLoad(variable->getAllocatedType(), variable) : nullptr;
  }

  llvm::Value *existing_lanes() {
    if (lanes_.how.layout == gangs::fill_rows || lanes_.how.layout == gangs::pair_rows)
      return llvm::Constant::getAllOnesValue(mask_type());
    llvm::Value *count = item_.getArg(item_parameter::local_size);
    if (lanes_.how.layout == gangs::span_rows)
      for (const unsigned axis : {1, 2})
        count = lanes_.CreateMul(count, item_.getArg(item_parameter::local_size + axis));
    return lanes_.CreateICmpSLT(lanes_.vector(item_.getArg(item_parameter::local_id)), lanes_.splat(count));
  }

  bool is_observed(const llvm::Instruction &instruction) const {
    return !known_.of(&instruction).is_varying() && known_.derive(instruction).why == derivation::reason::observed;
  }

  void declare(BasicBlock &block) {
    blocks_[&block].head = lanes_.new_block(block.getName());
    blocks_[&block].arrivals = lanes_.CreateAlloca(mask_type());
    if (const BasicBlock *opener = order_.opener(&block))
      blocks_[opener].opens.push_back(&block);
    for (llvm::Instruction &instruction : block)
      if (llvm::isa<llvm::AllocaInst>(instruction))
        lanes_.define(&instruction, {lanes_.on_bases(instruction)});
    for (const llvm::PHINode &phi : block.phis()) {
      const shape found = known_.of(&phi);
      const bool carries_base = !found.is_varying() && !is_observed(phi);
      phis_[&phi] = {carries_base ? lanes_.CreateAlloca(phi.getType()) : nullptr,
                     carries_base && !found.is_exact() ? lanes_.CreateAlloca(lanes_.getInt1Ty()) : nullptr,
                     found.is_exact() ? nullptr : lanes_.CreateAlloca(lanes_.widen(phi.getType()))};
    }
  }

  void build(BasicBlock &block) {
    enter(block);
    for (llvm::Instruction &instruction : block) {
      lanes_.SetCurrentDebugLocation(instruction.getDebugLoc());
      if (auto *branch = llvm::dyn_cast<llvm::BranchInst>(&instruction))
        build_branch(*branch);
      else if (llvm::isa<llvm::ReturnInst>(instruction))
        lanes_.CreateBr(head_of(order_.next(&block, {})));
      else if (trap_condition(instruction) != nullptr)
        widen_trap(lanes_, llvm::cast<llvm::CallInst>(instruction));
      else if (const record *whole = records_.lookup(&instruction); whole != nullptr && whole->place == &instruction)
        widen_record(lanes_, *whole);
      else if (whole == nullptr && !llvm::isa<llvm::AllocaInst>(instruction))
        lanes_.define(&instruction, form_of(instruction));
    }
  }

  void enter(BasicBlock &block) {
    gang_block &own = blocks_[&block];
    lanes_.SetInsertPoint(own.head);
    own.mask = order_.reconverges(&block) ? blocks_.at(order_.opener(&block)).mask : read(own.arrivals);
    lanes_.mask = own.mask;
    if (order_.may_be_empty(&block)) {
      BasicBlock *body = lanes_.new_block(block.getName() + ".active");
      lanes_.CreateCondBr(lanes_.any(own.mask), body, head_of(order_.next(&block, {})));
      lanes_.SetInsertPoint(body);
    }
    // Nothing of an earlier iteration is kept for the blocks that this one opens.
    for (const BasicBlock *opened : own.opens) {
      lanes_.CreateStore(llvm::Constant::getNullValue(mask_type()), blocks_.at(opened).arrivals);
      for (const llvm::PHINode &phi : opened->phis())
        for (llvm::AllocaInst *variable : {phis_[&phi].base, phis_[&phi].guard, phis_[&phi].vector})
          if (variable != nullptr)
            lanes_.CreateStore(llvm::PoisonValue::get(variable->getAllocatedType()), variable);
    }
  }

  /// Sends the lanes of `taken` along an edge.
  void arrive(const BasicBlock *from, BasicBlock *to, llvm::Value *taken) {
    const bool merges = order_.merges(to);
    llvm::AllocaInst *arrivals = blocks_[to].arrivals;
    lanes_.CreateStore(merges ? lanes_.CreateOr(read(arrivals), taken) : taken, arrivals);
    for (const llvm::PHINode &phi : to->phis()) {
      llvm::Value *value = phi.getIncomingValueForBlock(from);
      const phi_variables &variables = phis_[&phi];
      if (variables.base != nullptr)
        lanes_.CreateStore(lanes_.base(value), variables.base);
      if (variables.guard != nullptr)
        lanes_.CreateStore(lanes_.guard(value), variables.guard);
      if (variables.vector == nullptr)
        continue;
      llvm::Value *vector = lanes_.vector(value);
      lanes_.CreateStore(merges ? lanes_.CreateSelect(taken, vector, read(variables.vector)) : vector,
                         variables.vector);
    }
  }

  void build_branch(llvm::BranchInst &branch) {
    const BasicBlock *from = branch.getParent();
    if (known_.diverges(*from))
      return build_divergent_branch(branch);
    llvm::SmallVector<BasicBlock *, 2> edges{lanes_.GetInsertBlock()};
    if (branch.isConditional()) {
      edges = {lanes_.new_block("then"), lanes_.new_block("else")};
      lanes_.CreateCondBr(lanes_.base(branch.getCondition()), edges[0], edges[1]);
    }
    for (const auto [side, edge] : llvm::enumerate(edges)) {
      lanes_.SetInsertPoint(edge);
      arrive(from, branch.getSuccessor(side), lanes_.mask);
      lanes_.CreateBr(head_of(order_.next(from, branch.getSuccessor(side))));
    }
  }

  void build_divergent_branch(llvm::BranchInst &branch) {
    const BasicBlock *from = branch.getParent();
    BasicBlock *targets[] = {branch.getSuccessor(0), branch.getSuccessor(1)};
    llvm::Value *condition = lanes_.CreateFreeze(lanes_.vector(branch.getCondition()));
    llvm::Value *taken[] = {lanes_.CreateAnd(lanes_.mask, condition),
                            lanes_.CreateAnd(lanes_.mask, lanes_.CreateNot(condition))};
    for (const unsigned side : {0, 1})
      arrive(from, targets[side], taken[side]);
    BasicBlock *next = order_.next(from, {targets[0], targets[1]});
    if (!order_.is_back_edge(from, next)) {
      lanes_.CreateBr(head_of(next));
      return;
    }
    const unsigned repeats = next == targets[0] ? 0 : 1;
    lanes_.CreateCondBr(lanes_.any(taken[repeats]), head_of(next), head_of(order_.next(from, targets[1 - repeats])));
  }

  form form_of(llvm::Instruction &instruction) {
    const shape found = known_.of(&instruction);
    if (auto *phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      const phi_variables &variables = phis_[phi];
      const form carried{read(variables.base), read(variables.guard), read(variables.vector)};
      return is_observed(*phi) ? observed_form(lanes_, carried.vector, found.stride) : carried;
    }
    if (const std::optional<abi::wait_kind> wait = wait_of(instruction))
      return form_of_wait(llvm::cast<llvm::CallInst>(instruction), *wait);
    if (llvm::Value *condition = voted_condition(instruction))
      return {.base = widen_vote(lanes_, condition)};
    if (runs_once(instruction))
      return {.base = lanes_.on_bases(instruction)};
    if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
      return {.vector = widen_load(lanes_, *load)};
    if (auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
      return {.vector = widen_store(lanes_, *store)};
    if (auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
      return {.vector = widen_update(lanes_, *update)};
    if (found.is_varying() && llvm::isa<llvm::ICmpInst>(instruction))
      return with_vector({}, instruction);
    if (found.is_varying() || instruction.getType()->isVoidTy())
      return {.vector = widen_operation(lanes_, instruction, {})};
    if (is_observed(instruction))
      return observed_form(lanes_, widen_operation(lanes_, instruction, {}), found.stride);
    const form made = strided_form(lanes_, instruction, known_.derive(instruction));
    return found.is_exact() ? made : with_vector(made, instruction);
  }

  /// Often only a rare path needs the vector of a strided value, or of a comparison of one. It is then built there.
  form with_vector(form made, llvm::Instruction &instruction) {
    constexpr unsigned most_deferred = 12;
    made.deferred = 1;
    for (const llvm::Value *operand : instruction.operands())
      made.deferred += known_.of(operand).is_varying() ? most_deferred : lanes_.deferred(operand);
    if (is_cheap(instruction) && made.deferred <= most_deferred)
      return made;
    return {made.base, made.guard, widen_operation(lanes_, instruction, made)};
  }

  /// Whether doing it for one lane does it for all.
  bool runs_once(const llvm::Instruction &instruction) const {
    const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call != nullptr && call->getType()->isVoidTy() && !call->doesNotReturn())
      return false;
    return lanes_.is_uniform(&instruction) &&
           llvm::all_of(instruction.operands(), [&](const llvm::Value *operand) { return lanes_.is_uniform(operand); });
  }

  /// A group's barrier stays. The lanes of a sub-group are in step already.
  form form_of_wait(llvm::CallInst &call, abi::wait_kind kind) {
    if (kind == abi::wait_kind::barrier)
      lanes_.CreateCall(call.getCalledFunction(), lanes_.getInt32(abi::fence_all));
    if (call.getType()->isVoidTy())
      return {};
    llvm::Value *result = widen_collective(lanes_, call);
    if (lanes_.is_uniform(&call))
      return {.base = result};
    return {.vector = result->getType()->isVectorTy() ? result : lanes_.splat(result)};
  }

  llvm::Function &item_;
  const schedule &order_;
  const shapes &known_;
  gang lanes_;
  BasicBlock *finished_ = nullptr;
  llvm::DenseMap<const BasicBlock *, gang_block> blocks_;
  llvm::DenseMap<const llvm::PHINode *, phi_variables> phis_;
  llvm::DenseMap<const llvm::Instruction *, const record *> records_;
};

} // namespace

void widen_function(llvm::Function &item, const variant &how, const schedule &order, const shapes &known,
                    llvm::ArrayRef<record> records) {
  widener(item, how, order, known, records).run();
}

} // namespace sheath::codegen::cpu
