// ptxas turns a short `if` into predicated instructions, and then starts the loads on both sides of it together. It
// cannot where a check lies between them, so checks move up past such branches.
#include "codegen/guards/gpu_checks.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>

namespace sheath::codegen::guards {
namespace {

class lifter {
public:
  explicit lifter(llvm::Function &entry) : dominators_(entry), post_dominators_(entry) {
    for (llvm::BasicBlock *block : llvm::ReversePostOrderTraversal(&entry)) {
      numbers_[block] = order_.size();
      order_.push_back(block);
    }
  }

  void lift_all() {
    llvm::DenseSet<const llvm::BasicBlock *> passed;
    for (llvm::BasicBlock *anchor : order_) {
      if (passed.contains(anchor))
        continue;
      std::size_t distance = 0;
      for (llvm::BasicBlock *block = follower_of(*anchor, distance);
           block != nullptr && lift_from(*block, *anchor->getTerminator(), distance);
           block = follower_of(*block, distance))
        passed.insert(block);
    }
  }

private:
  /// The next block that runs once whenever this one does, if a check may overtake all that lies between.
  llvm::BasicBlock *follower_of(llvm::BasicBlock &block, std::size_t &distance) const {
    llvm::BasicBlock *follower = post_dominators_.getNode(&block)->getIDom()->getBlock();
    if (follower == nullptr || !dominators_.dominates(&block, follower))
      return nullptr;
    const auto comes_before = [&](const llvm::BasicBlock *a, const llvm::BasicBlock *b) {
      return numbers_.lookup(a) < numbers_.lookup(b);
    };
    if (!llvm::all_of(llvm::predecessors(follower), [&](const auto *from) { return comes_before(from, follower); }))
      return nullptr;
    llvm::SmallSetVector<llvm::BasicBlock *, 8> between;
    between.insert(&block);
    for (std::size_t next = 0; next < between.size(); ++next) {
      llvm::BasicBlock *from = between[next];
      for (llvm::BasicBlock *to : llvm::successors(from)) {
        if (!comes_before(from, to))
          return nullptr;
        if (to == follower || !between.insert(to))
          continue;
        distance += to->size();
        if (distance > longest_move || !llvm::all_of(*to, may_overtake))
          return nullptr;
      }
    }
    return follower;
  }

  /// Returns whether checks of later blocks should overtake this one as well. They had better join one that stays.
  bool lift_from(llvm::BasicBlock &block, llvm::Instruction &place, std::size_t &distance) const {
    bool has_emptied = true;
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(block)) {
      if (++distance > longest_move || !may_overtake(instruction))
        return false;
      if (is_gpu_check(instruction))
        has_emptied &= lift(instruction, place);
    }
    return has_emptied;
  }

  /// With the arithmetic that it needs. It stays if it needs anything else.
  bool lift(llvm::Instruction &check, llvm::Instruction &place) const {
    llvm::SmallSetVector<llvm::Instruction *, 16> needed;
    needed.insert(&check);
    for (std::size_t next = 0; next < needed.size(); ++next) {
      for (llvm::Value *operand : needed[next]->operand_values()) {
        auto *step = llvm::dyn_cast<llvm::Instruction>(operand);
        if (step != nullptr && !dominators_.dominates(step, &place) && needed.insert(step) &&
            (needed.size() > most_moved || !is_arithmetic(*step)))
          return false;
      }
    }
    llvm::SmallVector<llvm::Instruction *> steps = llvm::to_vector(needed);
    llvm::sort(steps, [&](const llvm::Instruction *a, const llvm::Instruction *b) {
      return a != b && dominators_.dominates(a, b);
    });
    for (llvm::Instruction *step : steps)
      step->moveBefore(place.getIterator());
    return true;
  }

  llvm::DominatorTree dominators_;
  llvm::PostDominatorTree post_dominators_;
  std::vector<llvm::BasicBlock *> order_;
  llvm::DenseMap<const llvm::BasicBlock *, std::size_t> numbers_;
};

} // namespace

void lift_checks(llvm::Function &entry) { lifter(entry).lift_all(); }

} // namespace sheath::codegen::guards
