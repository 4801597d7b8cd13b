#include "codegen/cpu/loop_versions.hpp"

#include "codegen/cpu/loop_premises.hpp"
#include "codegen/cpu/traps.hpp"
#include "codegen/loop_analyses.hpp"
#include "ir/calls.hpp"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

namespace sheath::codegen::cpu {
namespace {

using llvm::Instruction;

constexpr llvm::StringLiteral vote_name = "sheath.vote";
constexpr unsigned most_instructions = 400;

/// How much of its own row a lane reads at once.
constexpr unsigned row_bytes = 32;

/// What a loop consists of.
struct loop_body {
  llvm::SmallVector<Instruction *> accesses;
  llvm::SmallVector<Instruction *> traps;
  bool has_other_effects = false;
  unsigned size = 0;

  explicit loop_body(const llvm::Loop &loop) {
    for (llvm::BasicBlock *block : loop.blocks()) {
      size += block->size();
      for (Instruction &each : *block) {
        if (trap_condition(each) != nullptr)
          traps.push_back(&each);
        else if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(each) && !each.isAtomic() && !each.isVolatile())
          accesses.push_back(&each);
        else
          has_other_effects |= each.mayReadOrWriteMemory() || each.mayHaveSideEffects();
      }
    }
  }
};

/// How the quick copy differs.
struct plan {
  llvm::Loop *loop;
  llvm::BasicBlock *preheader;
  llvm::Value *condition = nullptr; ///< null if there is no need for a second copy
  llvm::SmallVector<Instruction *> accesses{};
  llvm::SmallVector<Instruction *> needless_traps{};
  llvm::SmallVector<llvm::Value *> variables{};                         ///< addresses that nothing else in it touches
  llvm::SmallVector<std::pair<llvm::LoadInst *, llvm::Value *>> rows{}; ///< each with its first address

  bool gains() const { return !needless_traps.empty() || !variables.empty() || !rows.empty(); }
};

llvm::Value *address_of(Instruction *access) { return llvm::getLoadStorePointerOperand(access); }

/// A result that only some rounds store, and none reads, gains less from a register than its tests would cost.
bool is_worth_a_register(const plan &made, Instruction &store, const llvm::DominatorTree &dominators) {
  return dominators.dominates(store.getParent(), made.loop->getLoopLatch()) ||
         llvm::any_of(made.accesses, [&](Instruction *other) {
           return llvm::isa<llvm::LoadInst>(other) && address_of(other) == address_of(&store);
         });
}

void plan_variables(plan &made, loop_premises &premises, const llvm::DominatorTree &dominators) {
  constexpr std::size_t most_accesses = 12;
  for (Instruction *store : made.accesses) {
    llvm::Value *variable = address_of(store);
    if (!llvm::isa<llvm::StoreInst>(store) || !made.loop->isLoopInvariant(variable) ||
        llvm::is_contained(made.variables, variable) || made.accesses.size() > most_accesses ||
        !is_worth_a_register(made, *store, dominators))
      continue;
    if (llvm::all_of(made.accesses, [&](Instruction *other) {
          return address_of(other) == variable ? llvm::getLoadStoreType(other) == llvm::getLoadStoreType(store)
                                               : premises.require_apart(*store, *other);
        }))
      made.variables.push_back(variable);
  }
}

/// Where each lane walks along a row of its own, several rounds' elements can be read at once.
void plan_rows(plan &made, loop_premises &premises, const shapes &known) {
  const auto stays_in_memory = [&](Instruction *access) {
    return llvm::isa<llvm::StoreInst>(access) && !llvm::is_contained(made.variables, address_of(access));
  };
  if (made.loop->getNumBlocks() != 1 || known.diverges(*made.loop->getHeader()) ||
      llvm::any_of(made.accesses, stays_in_memory))
    return;
  for (Instruction *access : made.accesses) {
    auto *load = llvm::dyn_cast<llvm::LoadInst>(access);
    if (load != nullptr && known.is_scattered(*load) && load->getType()->getScalarSizeInBits() >= 32)
      if (llvm::Value *first = premises.require_consecutive(*load))
        made.rows.emplace_back(load, first);
  }
}

/// A gang tests neighbouring addresses with one scalar comparison, which is not worth a second copy.
bool may_gain(const llvm::Loop &loop, const loop_body &body, const shapes *known) {
  return known == nullptr || llvm::any_of(body.accesses, [&](Instruction *access) {
           const std::optional<std::int64_t> step = known->step_of(*access);
           return !step || std::abs(*step) > 1 ||
                  (llvm::isa<llvm::StoreInst>(access) && loop.isLoopInvariant(address_of(access)));
         });
}

std::optional<plan> make_plan(llvm::Loop &loop, loop_analyses &of, const shapes *known) {
  const loop_body body(loop);
  if (body.has_other_effects || body.size > most_instructions || !may_gain(loop, body, known) ||
      !loop.isLoopSimplifyForm())
    return std::nullopt;
  loop_premises premises(loop, of.evolution);
  if (!premises.can_count())
    return std::nullopt;
  plan made{.loop = &loop, .preheader = loop.getLoopPreheader(), .accesses = body.accesses};
  for (Instruction *trap : body.traps)
    if (premises.require_never(trap_condition(*trap)))
      made.needless_traps.push_back(trap);
  if (made.needless_traps.size() == body.traps.size()) {
    plan_variables(made, premises, of.dominators);
    if (known != nullptr)
      plan_rows(made, premises, *known);
  }
  made.condition = premises.condition();
  return made;
}

llvm::Value *vote(llvm::IRBuilder<> &builder, llvm::Value *condition) {
  llvm::CallInst *call = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(vote_name, builder.getInt1Ty(), builder.getInt1Ty()),
      condition);
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(llvm::Attribute::WillReturn);
  return call;
}

void keep_general_copy(const plan &made, bool is_for_gang) {
  llvm::ValueToValueMapTy copies;
  llvm::SmallVector<llvm::BasicBlock *> blocks;
  for (llvm::BasicBlock *block : made.loop->blocks())
    copies[block] = blocks.emplace_back(llvm::CloneBasicBlock(block, copies, ".general", block->getParent()));
  llvm::remapInstructionsInBlocks(blocks, copies);
  llvm::SmallVector<llvm::BasicBlock *> exits;
  made.loop->getUniqueExitBlocks(exits);
  for (llvm::BasicBlock *exit : exits) {
    for (llvm::PHINode &phi : exit->phis()) {
      for (const unsigned edge : llvm::seq(phi.getNumIncomingValues())) {
        llvm::Value *value = phi.getIncomingValue(edge);
        phi.addIncoming(copies.count(value) != 0 ? &*copies[value] : value,
                        llvm::cast<llvm::BasicBlock>(copies[phi.getIncomingBlock(edge)]));
      }
    }
  }
  made.preheader->getTerminator()->eraseFromParent();
  llvm::IRBuilder<> builder(made.preheader);
  builder.CreateCondBr(is_for_gang ? vote(builder, made.condition) : builder.CreateFreeze(made.condition),
                       made.loop->getHeader(), blocks.front(),
                       llvm::MDBuilder(builder.getContext()).createBranchWeights(50, 1));
}

/// Lets LLVM keep the plan's variables in registers.
void declare_apart(const plan &made) {
  llvm::LLVMContext &context = made.preheader->getContext();
  llvm::MDBuilder nodes(context);
  for (llvm::Value *variable : made.variables) {
    llvm::MDNode *scope =
        llvm::MDNode::get(context, nodes.createAnonymousAliasScope(nodes.createAnonymousAliasScopeDomain()));
    for (Instruction *access : made.accesses) {
      const unsigned kind =
          address_of(access) == variable ? llvm::LLVMContext::MD_alias_scope : llvm::LLVMContext::MD_noalias;
      access->setMetadata(kind, llvm::MDNode::concatenate(access->getMetadata(kind), scope));
    }
  }
}

/// Makes each row's address its first plus an offset that all lanes share. Returns the counter of rounds.
llvm::PHINode *count_along_rows(const plan &made) {
  llvm::BasicBlock *block = made.loop->getHeader();
  llvm::IRBuilder<> builder(block, block->begin());
  llvm::PHINode *round = builder.CreatePHI(builder.getInt64Ty(), 2);
  builder.SetInsertPoint(block->getTerminator());
  round->addIncoming(builder.getInt64(0), made.preheader);
  round->addIncoming(builder.CreateAdd(round, builder.getInt64(1)), block);
  for (const auto [load, first] : made.rows) {
    builder.SetInsertPoint(load);
    load->setOperand(llvm::LoadInst::getPointerOperandIndex(), builder.CreateGEP(load->getType(), first, round));
  }
  return round;
}

void unroll(llvm::BasicBlock &header, unsigned count) {
  loop_analyses of(*header.getParent());
  llvm::Loop *loop = of.loops.getLoopFor(&header);
  if (loop == nullptr || loop->getHeader() != &header ||
      llvm::any_of(header, [](auto &each) { return each.mayWriteToMemory(); }))
    return;
  const llvm::TargetTransformInfo costs(header.getDataLayout());
  llvm::UnrollLoopOptions options{};
  options.Count = count;
  options.Runtime = options.AllowExpensiveTripCount = true;
  llvm::UnrollLoop(loop, options, &of.loops, &of.evolution, &of.dominators, &of.assumptions, &costs, nullptr, true);
}

} // namespace

bool version_loops(llvm::Function &item, const shapes *known, ir::pass_runner &passes) {
  loop_analyses of(item);
  std::vector<plan> plans;
  for (llvm::Loop *loop : of.loops.getLoopsInPreorder())
    if (std::optional<plan> made = loop->isInnermost() ? make_plan(*loop, of, known) : std::nullopt)
      plans.push_back(std::move(*made));
  if (plans.empty())
    return false;

  std::vector<std::pair<llvm::WeakVH, unsigned>> row_loops;
  for (const plan &made : llvm::make_filter_range(plans, std::mem_fn(&plan::gains))) {
    if (made.condition != nullptr)
      keep_general_copy(made, known != nullptr);
    llvm::for_each(made.needless_traps, std::mem_fn(&Instruction::eraseFromParent));
    declare_apart(made);
    if (!made.rows.empty())
      row_loops.emplace_back(count_along_rows(made),
                             row_bytes * 8 / made.rows.front().first->getType()->getScalarSizeInBits());
  }
  passes.run(item, "early-cse,adce,loop-mssa(licm)");
  forget_alias_scopes(item);
  for (const auto &[round, count] : row_loops)
    if (round != nullptr)
      unroll(*llvm::cast<Instruction>(round)->getParent(), count);
  passes.run(item, "instsimplify,adce,unreachableblockelim,loop-simplify,lcssa");
  return true;
}

llvm::Value *voted_condition(const Instruction &instruction) {
  return ir::callee_name(instruction) == vote_name ? instruction.getOperand(0) : nullptr;
}

} // namespace sheath::codegen::cpu
