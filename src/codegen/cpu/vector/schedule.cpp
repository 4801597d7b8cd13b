#include "codegen/cpu/vector/schedule.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

namespace sheath::codegen::cpu {
namespace {

/// The loop in whose iterations a block runs once, counting a whole inner loop as its header.
const llvm::Loop *level_of(const llvm::BasicBlock *block, const llvm::LoopInfo &loops) {
  const llvm::Loop *loop = loops.getLoopFor(block);
  return loops.isLoopHeader(block) ? loop->getParentLoop() : loop;
}

/// The dominator tree, with each loop's blocks kept together: what follows a loop hangs below its header, after them.
struct nesting {
  llvm::SmallVector<llvm::BasicBlock *, 2> inside;
  llvm::SmallVector<llvm::BasicBlock *, 2> after;
};

} // namespace

schedule::schedule(llvm::Function &function, const llvm::DominatorTree &dominators, const llvm::LoopInfo &loops)
    : loops_(loops) {
  llvm::DenseMap<llvm::BasicBlock *, nesting> tree;
  llvm::DenseMap<llvm::BasicBlock *, llvm::BasicBlock *> openers;
  const llvm::ReversePostOrderTraversal<llvm::Function *> forwards(&function);
  for (llvm::BasicBlock *block : llvm::drop_begin(forwards)) {
    const llvm::Loop *level = level_of(block, loops);
    const llvm::DomTreeNode *parent = dominators.getNode(block)->getIDom();
    while (loops.getLoopFor(parent->getBlock()) != level && level_of(parent->getBlock(), loops) != level)
      parent = parent->getIDom();
    const bool follows_loop = loops.getLoopFor(parent->getBlock()) != level;
    nesting &children = tree[parent->getBlock()];
    (follows_loop ? children.after : children.inside).push_back(block);
    openers[block] = (follows_loop ? parent->getIDom() : parent)->getBlock();
  }

  for (std::vector<llvm::BasicBlock *> stack{&function.getEntryBlock()}; !stack.empty();) {
    llvm::BasicBlock *block = stack.back();
    stack.pop_back();
    indices_[block] = order_.size();
    order_.push_back(block);
    llvm::append_range(stack, llvm::reverse(tree[block].after));
    llvm::append_range(stack, llvm::reverse(tree[block].inside));
  }
  for (llvm::BasicBlock *block : order_) {
    llvm::BasicBlock *first = openers.lookup(block);
    const bool reconverges =
        first != nullptr && !loops.isLoopHeader(block) && leads_only_to(index(first), index(block));
    nodes_.push_back({first, reconverges, {}});
  }
  update([](const llvm::BasicBlock &) { return false; });
}

bool schedule::leads_only_to(unsigned from, unsigned to) const {
  return llvm::all_of(llvm::ArrayRef(order_).slice(from, to - from), [&](const llvm::BasicBlock *block) {
    return !llvm::isa<llvm::ReturnInst>(block->getTerminator()) &&
           llvm::all_of(llvm::successors(block),
                        [&](const llvm::BasicBlock *target) { return from < index(target) && index(target) <= to; });
  });
}

llvm::BitVector schedule::waiting_after(const llvm::BasicBlock *block,
                                        llvm::ArrayRef<const llvm::BasicBlock *> targets) const {
  llvm::BitVector waiting = nodes_[index(block)].pending;
  for (const llvm::BasicBlock *target : targets)
    waiting.set(index(target));
  return waiting;
}

llvm::BasicBlock *schedule::next(const llvm::BasicBlock *block,
                                 llvm::ArrayRef<const llvm::BasicBlock *> targets) const {
  const int first = waiting_after(block, targets).find_first();
  return first < 0 ? nullptr : order_[first];
}

/// Passes the pending lanes on to the next block. Returns whether that has told a loop's header something new.
bool schedule::follow(const llvm::BasicBlock *block, llvm::ArrayRef<const llvm::BasicBlock *> targets) {
  llvm::BitVector waiting = waiting_after(block, targets);
  const int first = waiting.find_first();
  if (first < 0)
    return false;
  const bool repeats = is_back_edge(block, order_[first]);
  if (targets.size() > 1 && !repeats)
    deferred_.set(first);
  waiting.reset(first);
  deferred_ |= waiting;
  llvm::BitVector &pending = nodes_[first].pending;
  const bool is_new = waiting.test(pending);
  pending |= waiting;
  return repeats && is_new;
}

void schedule::update(divergence_test diverges) {
  const llvm::BitVector none(order_.size());
  merges_ = deferred_ = none;
  for (node &each : nodes_)
    each.pending = none;

  for (bool grew = true; grew;) {
    grew = false;
    for (const llvm::BasicBlock *block : order_) {
      const llvm::SmallVector<const llvm::BasicBlock *, 2> targets(llvm::successors(block));
      const bool is_divergent = nodes_[index(block)].diverges = diverges(*block);
      follow(block, {}); // when it is skipped
      if (is_divergent)
        grew |= follow(block, targets);
      for (const llvm::BasicBlock *target : targets) {
        if (nodes_[index(block)].pending[index(target)] || (is_divergent && targets[0] == targets[1]))
          merges_.set(index(target));
        const bool leaves_loop = is_divergent && is_back_edge(block, next(block, targets));
        if (!is_divergent || leaves_loop)
          grew |= follow(block, target);
      }
    }
  }
}

bool schedule::picks_one_value(const llvm::PHINode &phi) const {
  const llvm::BasicBlock *to = phi.getParent();
  if (!merges(to))
    return true;
  const llvm::Value *shared = nullptr;
  for (const auto [from, value] : llvm::zip_equal(phi.blocks(), phi.incoming_values())) {
    const node &source = nodes_[index(from)];
    if (!source.diverges && !source.pending[index(to)] && next(from, to) == to)
      continue;
    // A value from a loop that lanes leave one by one is another in each iteration.
    const auto *made = llvm::dyn_cast<llvm::Instruction>(value);
    const llvm::Loop *loop = made != nullptr ? loops_.getLoopFor(made->getParent()) : nullptr;
    if ((shared != nullptr && shared != value) || (loop != nullptr && !loop->contains(to)))
      return false;
    shared = value;
  }
  return !loops_.isLoopHeader(to);
}

llvm::SmallVector<llvm::BasicBlock *> schedule::pending_during(const llvm::BasicBlock *block) const {
  llvm::SmallVector<llvm::BasicBlock *> found;
  for (const unsigned each : nodes_[index(block)].pending.set_bits())
    found.push_back(order_[each]);
  return found;
}

} // namespace sheath::codegen::cpu
