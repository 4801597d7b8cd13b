// Gives each kernel its checks, and a fast variant without those that a proof covers.
#pragma once

#include "ir/kernel.hpp"
#include "verify/guards/requirements.hpp"

#include <sheath/abi/guards.hpp>

namespace sheath::ir {
class pass_runner;
} // namespace sheath::ir

namespace sheath::codegen::guards {

/// The attributes that mark the functions of a kernel's variants, and that of the kernel which they fall back on.
inline constexpr llvm::StringLiteral fast_attribute = "sheath-fast";
inline constexpr llvm::StringLiteral tolerant_attribute = "sheath-tolerant";
inline constexpr llvm::StringLiteral fall_back_attribute = "sheath-rare";
/// On a fast variant: where in its closure the pointers lie whose memory does not change while it runs.
inline constexpr llvm::StringLiteral unchanging_attribute = "sheath-unchanging";

struct region {
  std::string name;
  std::uint64_t element_size, bytes;
};

struct site {
  std::string file;
  unsigned line, bytes;
  bool writes;

  auto operator<=>(const site &) const = default;
};

enum class target { cpu, gpu };

/// A fast variant on one target.
struct fast_variant {
  std::uint32_t premises = 0;
  std::size_t index = 0; ///< among the kernels that the back end is given
};

/// All that goes into a kernel's `abi::guards`.
struct kernel_guards {
  std::vector<abi::formula> formulas{};
  std::vector<abi::guarded_pointer> pointers{};
  std::vector<region> regions{};
  std::vector<site> sites{};
  unsigned precondition = abi::formula_one, sure_precondition = abi::formula_one;
  std::uint32_t header_offset = 0;
  std::optional<std::vector<abi::access>> uses{}; ///< of each parameter, if all accesses can be traced to them

  verify::requirements required{};

  std::string fast_function{};
  std::optional<fast_variant> on_cpu{}, on_gpu{};
  std::string tolerant_function{};
  std::optional<fast_variant> tolerant{}; ///< only on a GPU, where it follows the fast variant

  const std::optional<fast_variant> &on(target where) const { return where == target::cpu ? on_cpu : on_gpu; }
};

struct options {
  bool checks = true;
  bool makes_fast_variants = true;
};

/// Marks the checks in every kernel, and adds the functions of the fast variants to the module. An access that can have
/// no check gives a warning.
std::vector<kernel_guards> add_guards(ir::program &program, const options &how, std::vector<report::finding> &warnings);

/// Appends a target's fast variants to the program's kernels, and turns the marks into that target's checks.
void lower_guards(ir::program &program, llvm::ArrayRef<kernel_guards> guarded, target where);

/// Frees the loops of a CUDA entry of what their checks need not repeat. The loops must be in their rotated form.
void simplify_gpu_checks(llvm::Function &entry, ir::pass_runner &passes);

/// Whether an instruction of a CUDA entry is a check.
bool is_gpu_check(const llvm::Instruction &instruction);

/// Whether an address in a CUDA entry is known to come from one captured pointer.
bool is_in_buffer(const llvm::Value &address);

/// Marks as invariant the loads that the optimiser has made, as of a copied structure, from memory that cannot change.
void mark_unchanging_loads(llvm::Function &entry);

/// Completes the checks of a CUDA entry once it has been optimised.
void finish_gpu_checks(llvm::Function &entry);

} // namespace sheath::codegen::guards
