// Follows each address with its position in the region that it was derived from.
#pragma once

#include "codegen/guards/guards.hpp"
#include "ir/origins.hpp"

#include <llvm/IR/IRBuilder.h>

namespace sheath::codegen::guards {

struct located {
  llvm::Value *position; ///< in bytes from the region's first; it wraps round below that
  llvm::Value *size;
  llvm::Value *region; ///< its number
};

class locator {
public:
  /// `pointers` are the parameters that have bounds. Their regions, and any variable that is met, are added to `regions`
  /// unless they are there.
  locator(const ir::kernel &kernel, llvm::ArrayRef<unsigned> pointers, std::vector<region> &regions);

  /// The address must have known origins. The values are there wherever it is.
  located locate(llvm::Value *address);

private:
  located derive(llvm::Value *address);
  located at_origin(llvm::Value *origin);
  located merge(llvm::Instruction &choice);
  located step_from(llvm::Value *source, llvm::Value *address);
  void insert_after(llvm::Value *address);

  const ir::kernel &kernel_;
  llvm::ArrayRef<unsigned> pointers_;
  std::vector<region> &regions_;
  llvm::IRBuilder<> builder_;
  ir::origin_finder origins_;
  llvm::DenseMap<llvm::Value *, located> known_;
  std::vector<llvm::PHINode *> unfinished_;
};

} // namespace sheath::codegen::guards
