// Loads or stores of neighbouring fields, such as those of a `float4`, which a gang can make all at once.
#pragma once

#include "codegen/cpu/vector/shape.hpp"

#include <llvm/Analysis/ScalarEvolution.h>

#include <map>

namespace sheath::codegen::cpu {

/// The bytes that a lane reads at once from a place of its own.
inline constexpr std::int64_t chunk_bytes = 16;

/// Accesses in one block, all loads or all stores, that may be made together where `place` is.
struct record {
  llvm::Instruction *place;
  std::map<std::int64_t, llvm::Instruction *> fields; ///< by their distance from `place`, in elements

  std::int64_t first() const { return fields.begin()->first; }
  std::int64_t length() const { return fields.rbegin()->first - first() + 1; }
};

/// The records of a function that have more than one field.
std::vector<record> find_records(llvm::Function &item, const shapes &known, llvm::ScalarEvolution &evolution);

/// Turns short copies of whole structures into loads and stores, which then make records.
void expand_short_copies(llvm::Function &item);

} // namespace sheath::codegen::cpu
