// What can be tested before a loop about all of its rounds.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include <optional>

namespace sheath::codegen::cpu {

/// Builds one condition in a loop's preheader. Each `require` that returns true has added its part.
class loop_premises {
public:
  /// The loop must be in LLVM's simplified form.
  loop_premises(llvm::Loop &loop, llvm::ScalarEvolution &evolution);

  /// Whether its rounds have a bound. Nothing can be required otherwise.
  bool can_count() const { return repeats_ != nullptr; }

  /// Null while nothing is required.
  llvm::Value *condition() const { return condition_; }

  /// That `fails` is false in every round.
  bool require_never(llvm::Value *fails);

  /// That no round of `other` touches the bytes of `fixed`, whose address does not change in the loop.
  bool require_apart(llvm::Instruction &fixed, llvm::Instruction &other);

  /// The load's first address, if each round reads the element after that of the round before. Null otherwise.
  llvm::Value *require_consecutive(llvm::LoadInst &load);

private:
  /// A value that is `first + step * round`.
  struct line {
    const llvm::SCEV *first;
    const llvm::SCEV *step;
  };
  class extension_remover;

  const llvm::SCEV *count_up_to_last();
  std::optional<line> line_of(const llvm::SCEV *value);
  std::array<llvm::Value *, 2> ends_of(const line &value);
  void require_below(const line &value, llvm::Value *limit);
  void require(llvm::Value *part);
  llvm::Value *expand(const llvm::SCEV *value);

  llvm::Loop &loop_;
  llvm::ScalarEvolution &evolution_;
  llvm::SCEVExpander expander_;
  llvm::IRBuilder<> builder_;
  llvm::Value *condition_ = nullptr;
  const llvm::SCEV *repeats_; ///< at most, after the first round
};

} // namespace sheath::codegen::cpu
