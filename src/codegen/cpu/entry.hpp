// The loops around a work-item's function: over groups, over rounds and over the work-items of a group.
#pragma once

#include "codegen/cpu/resumable.hpp"

#include <sheath/abi/launch.hpp>

namespace sheath::codegen::cpu {

/// Which work-items make up a gang: those that one call of the function runs together.
enum class gangs {
  fill_rows,  ///< neighbours along axis 0; only for rows that are a multiple of the width long
  cover_rows, ///< neighbours along axis 0, with idle lanes at the end of a row
  span_rows,  ///< work-items with consecutive numbers, as in a sub-group; the id along axis 0 is that number
  pair_rows,  ///< likewise, but only for groups of two dimensions with an even number of rows of `paired_row`
};

inline constexpr unsigned paired_row = abi::sub_group_size / 2;

inline constexpr unsigned widest_gang = 64;

/// One way of running a kernel.
struct variant {
  abi::cpu_level level = abi::cpu_level::baseline;
  unsigned width = 1; ///< of a gang
  gangs layout = gangs::cover_rows;
  unsigned shortest_row = 1; ///< that gangs which cover rows take
};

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
