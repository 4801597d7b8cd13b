#pragma once

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

namespace sheath::report {

/// SHA-256, as `sha256sum` prints it.
inline std::string digest(llvm::StringRef bytes) {
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(bytes)), true);
}

} // namespace sheath::report
