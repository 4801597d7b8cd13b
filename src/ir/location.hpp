#pragma once

#include "report/finding.hpp"

#include <llvm/IR/DebugInfoMetadata.h>

namespace sheath::ir {

/// The file, line and column of a debug location, without regard to where it was inlined. Null gives no place.
inline report::location location_of(const llvm::DILocation *place) {
  if (place == nullptr)
    return {};
  return {place->getFilename().str(), place->getLine(), place->getColumn()};
}

} // namespace sheath::ir
