// The user's cache folder, in which results are kept under a digest of all that they depend on.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace sheath::cache {

/// A folder of the cache, made if need be, and cleared of what is old. Empty if there is no place for it.
std::string folder(llvm::StringRef name);

/// Until this is called, nothing is found or kept.
void enable();
bool is_enabled();

/// 128 bits, in hexadecimal.
std::string digest(llvm::StringRef bytes);

/// Where the result for `key` lies. Each build of Sheath has places of its own.
std::string path_for(llvm::StringRef key);

/// Nothing if the result is missing or damaged.
std::optional<std::string> find(llvm::StringRef key);

/// A result appears whole or not at all, so programs may share the cache. One that cannot be written is not kept.
void keep(llvm::StringRef key, llvm::StringRef result);

} // namespace sheath::cache
