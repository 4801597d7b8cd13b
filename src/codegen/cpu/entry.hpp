// The loops around a work-item's function: over groups, over rounds and over the work-items of a group.
#pragma once

#include "codegen/cpu/resumable.hpp"

namespace sheath::codegen::cpu {

/// One way of running a kernel. A gang is the neighbours along axis 0 that one call of the function runs together.
struct variant {
  abi::cpu_level level = abi::cpu_level::baseline;
  unsigned width = 1;           ///< of a gang
  bool has_whole_gangs = false; ///< whether it serves only rows that are a multiple of `width` long
};

/// A variant with partial gangs leaves shorter rows to another.
inline constexpr unsigned shortest_row = 4;

/// The scratch memory that a variant needs for each work-item.
std::uint64_t scratch_per_item(const variant &how, const suspension &waits);

struct entry {
  llvm::Function *function;  ///< an `abi::cpu_entry`
  llvm::CallInst *item_call; ///< its only call of the work-item's function
};

/// `otherwise` is the entry that gets the launches whose rows do not suit the variant.
entry make_entry(const ir::kernel &kernel, const work_item &item, const variant &how, const suspension &waits,
                 llvm::Function *otherwise);

} // namespace sheath::codegen::cpu
