// The checks of a CUDA kernel. While it is optimised, each is a call that may not return: no access moves before that,
// and it leaves the blocks whole, so that loops are unrolled and neighbouring checks can then share one branch.
#pragma once

#include "codegen/guards/checks.hpp"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/IRBuilder.h>

namespace sheath::codegen::guards {

/// The memory that an address leads into, as far as it shows that a check has nothing to do with an access.
struct memory_key {
  static constexpr std::int32_t any = -1, no_buffer = -2;

  std::int32_t value = any; ///< or else the offset of a buffer's pointer in the closure

  bool operator==(const memory_key &) const = default;
  bool may_be(memory_key other) const { return value == any || other.value == any || value == other.value; }
};

/// Of an address in a CUDA entry.
memory_key key_of(const llvm::Value &address);

/// Ends the work-item unless `value < limit`. They have 32 bits for an index, and 64 for a position.
struct gpu_check {
  llvm::CallInst *call;

  llvm::Value *value() const { return call->getArgOperand(0); }
  llvm::Value *limit() const { return call->getArgOperand(1); }
  llvm::Value *tag() const { return call->getArgOperand(2); }
  memory_key key() const;
  std::uint64_t header_offset() const;
  std::uint64_t pointer_count() const;
};

std::optional<gpu_check> as_gpu_check(const llvm::Instruction &instruction);
std::vector<gpu_check> gpu_checks_of(llvm::Function &entry);

/// What a `gpu_check` compares.
struct comparison {
  llvm::Value *value, *limit;
  std::uint32_t tag_bits = 0;
};

/// The number of the pointer of which a mark's access is one element, if its index has at most 32 bits.
std::optional<unsigned> indexed_pointer(const check_mark &mark, const kernel_guards &guarded);

/// Nothing for a mark without an `indexed_pointer`, or where the variant may not rely on that pointer's length.
std::optional<comparison> compare_index(const check_mark &mark, const ir::kernel &variant,
                                        const kernel_guards &guarded);

/// Makes each loop that may wait for other work-items end if one of them has failed a check.
void add_polls(llvm::Function &kernel, const kernel_guards &guarded);

/// Tells the polls that there may be a failure to ask about.
void wake_polls(llvm::IRBuilder<> &builder);

/// Ends a block of an entry with the report of a failure. `any` is one of that entry's checks.
void report_and_end(llvm::IRBuilder<> &builder, const gpu_check &any, llvm::Value *failed_tag, llvm::Value *failed_at);

/// Erases the checks that cannot fail, or that an earlier one has made.
void erase_needless_checks(llvm::Function &entry);

// What moves up holds a register from there on.
inline constexpr std::size_t most_moved = 40, longest_move = 1000;

/// Whether a check may be made before an instruction that it followed. What a failed launch writes is unspecified.
bool may_overtake(const llvm::Instruction &instruction);

/// Whether an instruction gives the same wherever its operands are known.
bool is_arithmetic(const llvm::Instruction &instruction);

/// Moves checks to the end of an earlier block that always leads to them.
void lift_checks(llvm::Function &entry);

/// Checks of one limit whose values differ by constants. They all pass if the least and the greatest do.
struct check_run {
  llvm::Value *least, *limit;
  std::int64_t span = 0;
  bool is_narrow = false; ///< `least` is known to fit a signed number of 32 bits
};

/// Checks that follow each other directly.
struct check_group {
  struct member {
    gpu_check check;
    std::size_t run;
    std::int64_t distance; ///< from the run's least value
  };

  std::vector<member> members;
  std::vector<check_run> runs;
};

/// Moves the checks of a block up, with what they depend on, until they form few groups.
std::vector<check_group> gather_checks(llvm::BasicBlock &block, llvm::ScalarEvolution &evolution);

} // namespace sheath::codegen::guards
