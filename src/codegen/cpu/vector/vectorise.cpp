#include "codegen/cpu/vector/vectorise.hpp"

#include "codegen/cpu/loop_versions.hpp"
#include "codegen/cpu/vector/legality.hpp"
#include "codegen/cpu/vector/private_memory.hpp"
#include "codegen/cpu/vector/row_pairs.hpp"
#include "codegen/cpu/vector/streaming.hpp"
#include "codegen/cpu/vector/widen.hpp"
#include "codegen/loop_analyses.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace sheath::codegen::cpu {
namespace {

/// Drops what only informs the optimiser, and takes the vector types of the source apart.
void reduce_to_scalars(llvm::Function &item, ir::pass_runner &passes) {
  bool has_vectors = false;
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(item))) {
    has_vectors |= instruction.getType()->isVectorTy() ||
                   llvm::any_of(instruction.operands(), [](auto &each) { return each->getType()->isVectorTy(); });
    const auto *hint = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (hint != nullptr && hint->isAssumeLikeIntrinsic() && hint->use_empty())
      instruction.eraseFromParent();
  }
  if (has_vectors)
    passes.run(item, "scalarizer<load-store;variable-insert-extract>,dce");
}

/// Takes the fields out of a structure where it is made, so that no phi has to carry it.
void unpack_structures(llvm::Function &item) {
  for (llvm::BasicBlock &block : item)
    if (block.getSinglePredecessor() != nullptr)
      llvm::FoldSingleEntryPHINodes(&block);
  std::vector<llvm::ExtractValueInst *> fields;
  for (llvm::Instruction &instruction : llvm::instructions(item))
    if (auto *field = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction))
      fields.push_back(field);
  for (llvm::ExtractValueInst *field : fields)
    if (auto *source = llvm::dyn_cast<llvm::Instruction>(field->getAggregateOperand()))
      field->moveBefore(*source->getInsertionPointAfterDef());
}

/// Works out a work-item's ids from its number, for gangs that span rows.
void derive_ids(llvm::Function &item) {
  llvm::IRBuilder<> builder(&item.getEntryBlock(), item.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  llvm::Value *rest = item.getArg(item_parameter::local_number);
  for (unsigned axis = 0; axis < 3; ++axis) {
    llvm::Value *size = item.getArg(item_parameter::local_size + axis);
    item.getArg(item_parameter::local_id + axis)->replaceAllUsesWith(axis < 2 ? builder.CreateURem(rest, size) : rest);
    rest = builder.CreateUDiv(rest, size);
  }
}

/// Whether at most one lane of a gang can give `condition` the value `outcome`.
bool picks_one_lane(llvm::Value *condition, bool outcome, const shapes &known) {
  using namespace llvm::PatternMatch;
  llvm::Value *left = nullptr;
  llvm::Value *right = nullptr;
  if (outcome ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
              : match(condition, m_LogicalOr(m_Value(left), m_Value(right))))
    return picks_one_lane(left, outcome, known) || picks_one_lane(right, outcome, known);
  const auto equal = outcome ? llvm::CmpInst::ICMP_EQ : llvm::CmpInst::ICMP_NE;
  // A sum that is compared with zero may have become an `or`.
  if (!match(condition, m_SpecificICmp(equal, m_Or(m_Value(left), m_Value(right)), m_Zero())) &&
      !match(condition, m_SpecificICmp(equal, m_Value(left), m_Value(right))))
    return false;
  const shape first = known.of(left);
  const shape second = known.of(right);
  return first.is_exact() && second.is_exact() && first.is_uniform() != second.is_uniform();
}

/// Whether all work-items but one return at once. That one's own loops are then the ones to vectorise.
bool runs_one_lane(llvm::Function &item, const shapes &known) {
  const auto *branch = llvm::dyn_cast<llvm::BranchInst>(item.getEntryBlock().getTerminator());
  if (branch == nullptr || !branch->isConditional())
    return false;
  const auto returns = [&](unsigned side) { return llvm::isa<llvm::ReturnInst>(branch->getSuccessor(side)->front()); };
  return returns(0) != returns(1) && picks_one_lane(branch->getCondition(), returns(1), known);
}

/// The analyses of a function as it stands.
struct survey : loop_analyses {
  survey(llvm::Function &item, const variant &how)
      : loop_analyses(item), order(item, dominators, loops), known(item, how, order) {}

  schedule order;
  shapes known;
};

bool has_simple_loops(llvm::Function &item) {
  const llvm::DominatorTree dominators(item);
  return llvm::all_of(llvm::LoopInfo(dominators).getLoopsInPreorder(), std::mem_fn(&llvm::Loop::isLoopSimplifyForm));
}

unsigned useful_multiple(const llvm::Loop &loop, const shapes &known, const variant &how) {
  bool diverges = false;
  for (const llvm::BasicBlock *block : loop.blocks()) {
    diverges |= known.diverges(*block);
    for (const llvm::Instruction &each : *block)
      if (llvm::isa<llvm::LoadInst>(each) && known.is_scattered(each) && !loop.hasLoopInvariantOperands(&each))
        return 1;
  }
  unsigned carried_bits = 0;
  for (const llvm::PHINode &phi : loop.getHeader()->phis())
    carried_bits += known.of(&phi).is_varying() ? phi.getType()->getScalarSizeInBits() : 0;
  return diverges || carried_bits > (how.level == abi::cpu_level::avx512 ? 64U : 32U) ? 2 : 4;
}

vectorised judge(const survey &of, const variant &how) {
  vectorised found{4};
  for (const llvm::Loop *loop : of.loops.getLoopsInPreorder())
    if (loop->isInnermost())
      found.useful_multiple = std::min(found.useful_multiple, useful_multiple(*loop, of.known, how));
  return found;
}

} // namespace

std::optional<vectorised> vectorise(llvm::Function &item, const variant &how, ir::pass_runner &passes) {
  if (!is_candidate(item))
    return std::nullopt;
  expand_short_copies(item);
  reduce_to_scalars(item, passes);
  unpack_structures(item);
  if (how.layout == gangs::span_rows)
    derive_ids(item);
  if (how.layout == gangs::pair_rows && !pair_rows(item))
    return std::nullopt;
  share_private_memory(item, how.width);
  passes.run(item, "lower-switch,unreachableblockelim,loop-simplify,lcssa");
  if (!has_simple_loops(item))
    return std::nullopt;

  std::optional<survey> of(std::in_place, item, how);
  if (runs_one_lane(item, of->known))
    return std::nullopt;
  const vectorised result = judge(*of, how);
  if (!of->loops.empty() && version_loops(item, &of->known, passes))
    of.emplace(item, how);
  if (!can_run_in_lock_step(item, of->order, of->known))
    return std::nullopt;
  mark_streaming_stores(item, of->known);
  widen_function(item, how, of->order, of->known, find_records(item, of->known, of->evolution));
  // Nothing is shared between blocks yet, so that only what a barrier needs is kept across it.
  passes.run(item, "verify,mem2reg,sccp,instsimplify,adce,simplifycfg,lcssa");
  // The time for register allocation grows with the square of this.
  constexpr std::size_t most_blocks = 2500;
  return item.size() <= most_blocks ? std::optional(result) : std::nullopt;
}

} // namespace sheath::codegen::cpu
