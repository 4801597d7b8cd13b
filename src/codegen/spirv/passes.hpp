// The steps from kernel IR to the few kinds of instruction that have a counterpart in SPIR-V, in their order.
// A step leaves what it cannot handle, for `first_obstacle` to find.
#pragma once

#include "codegen/spirv/spirv.hpp"
#include "ir/passes.hpp"
#include "spaces/lower.hpp"

#include <llvm/IR/InstIterator.h>

namespace sheath::codegen::spirv {

inline constexpr spaces::numbering numbers{.global = 1, .local = 3, .constant = 2, .own = 0};

/// Makes values plain and drops what is dead. It leaves out every pass that would make a type or an intrinsic.
inline constexpr llvm::StringLiteral tidy = "sroa<modify-cfg>,early-cse,instsimplify,simplifycfg,adce";

/// What stands for a trap, without keeping the code after it from being reached.
inline constexpr llvm::StringLiteral trap_name = "__sheath_trap";

/// A function's instructions as they are now, so that a step may split blocks.
inline std::vector<llvm::Instruction *> instructions_of(llvm::Function &function) {
  std::vector<llvm::Instruction *> all;
  llvm::append_range(all, llvm::make_pointer_range(llvm::instructions(function)));
  return all;
}

/// Erases `old`, unless `by` is null.
inline void replace(llvm::Instruction &old, llvm::Value *by) {
  if (by == nullptr)
    return;
  if (!old.getType()->isVoidTy())
    old.replaceAllUsesWith(by);
  old.eraseFromParent();
}

/// Whether all work-items of a group reach each barrier and collective of a `cpu::work_item` together.
bool has_uniform_waits(llvm::Function &item);

/// Replaces a kernel's function by an entry with the parameters of `abi::spirv_parameter`, which has no waits but
/// barriers that the whole group reaches. If the kernel has any waits, there is a serial entry too. Each is named
/// after `symbol`, and the serial one comes second.
llvm::SmallVector<spirv_entry, 2> make_entries(const ir::kernel &kernel, const guards::kernel_guards &guarded,
                                               const std::string &symbol, ir::pass_runner &passes);

/// Makes each call that never returns end the work-item instead, which then still takes part in the group's rounds.
void return_after_failures(llvm::Function &item);

/// Replaces the calls of failed checks by one report, just before `place`.
void report_failed_checks(const guards::kernel_guards &guarded, llvm::Instruction &place,
                          llvm::ArrayRef<llvm::Value *> global_id);

/// Makes `printf`, failed assertions and traps write to the `abi::spirv_log`.
void lower_system_calls(llvm::Function &entry);

/// Builds the atomics that OpenCL lacks from compare-and-swap on whole words.
void expand_atomics(llvm::Function &entry);

/// Computes in `float` what is asked of `half`. Such values are then only moved and cast to their bits.
void widen_halves(llvm::Function &entry);

/// Spells out divisions of integers of more than 64 bits, and their conversions from and to reals.
void expand_wide_integers(llvm::Function &entry);

void lower_maths(llvm::Function &entry);

/// Spells out the other intrinsics, but for those on memory.
void expand_intrinsics(llvm::Function &entry);

/// Moves variables that kernels only read into one block, which a launch passes as global memory.
class constant_pool {
public:
  explicit constant_pool(spirv_constants &made) : made_(made) {}
  void move_from(llvm::Function &entry);

private:
  std::optional<std::uint64_t> place(const llvm::GlobalVariable &variable);
  bool write(const llvm::Constant &value, std::uint64_t offset, const llvm::DataLayout &layout);

  spirv_constants &made_;
  llvm::DenseMap<const llvm::GlobalVariable *, std::optional<std::uint64_t>> places_;
};

// The rest follow `spaces::lower_to_tags`.

/// Replaces atomics, fences and barriers by calls that name SPIR-V's own.
void lower_atomics(llvm::Function &entry);

/// Replaces copies and fills by loads and stores.
void expand_transfers(llvm::Function &entry);

enum class splitting {
  unusual, ///< structs, and integers of unusual widths
  all,     ///< arrays and vectors too, and a `half` becomes an integer
};

/// Takes values apart. If it meets an operation that it does not know, it fails and leaves the function broken.
bool split_values(llvm::Function &entry, splitting which);

/// Makes every address a count of bytes from another.
void make_addresses_plain(llvm::Function &entry);

/// Does that too, and leaves truth values only in logic and choices.
void make_plain(llvm::Function &entry);

/// What a function still has that SPIR-V cannot, in words. Empty if there is nothing.
std::string first_obstacle(const llvm::Function &entry);

/// The bytes of a module with these kernels, none of which may have an obstacle.
std::string write_module(llvm::ArrayRef<const llvm::Function *> entries);

} // namespace sheath::codegen::spirv
